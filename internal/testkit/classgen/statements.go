package classgen

// The ops in this file are whole statements: they pass zero or null for each
// argument and drop the result, so they leave the operand stack as they found it.

// CallStatic calls a static method of a class.
func CallStatic(owner, name, descriptor string) Op {
	return Call(Seq(), OnClass, owner, name, descriptor)
}

// CallVirtual calls a method on a new instance of its owner.
func CallVirtual(owner, name, descriptor string) Op {
	return Call(Instance(owner), Virtual, owner, name, descriptor)
}

// Call calls a method on what receiver pushes: Instance, Null or Load, say.
func Call(receiver Op, dispatch Dispatch, owner, name, descriptor string) Op {
	parameters, result := splitDescriptor(descriptor)
	ops := []Op{receiver}
	for _, parameter := range parameters {
		ops = append(ops, zero(parameter))
	}
	return Seq(append(ops, Invoke(dispatch, owner, name, descriptor), drop(result))...)
}

// Construct makes an instance with the constructor that has no parameters.
func Construct(name string) Op { return Seq(Instance(name), Pop()) }

// Instance is Construct as an expression: it leaves the object on the stack.
func Instance(name string) Op {
	return Seq(Allocate(name), Dup(), Invoke(Special, name, "<init>", "()V"))
}

// ReadStatic reads a static field.
func ReadStatic(owner, name, descriptor string) Op {
	return Seq(FieldOp(GetStatic, owner, name, descriptor), drop(descriptor))
}

// WriteStatic clears a static field.
func WriteStatic(owner, name, descriptor string) Op {
	return Seq(zero(descriptor), FieldOp(PutStatic, owner, name, descriptor))
}

// ReadField reads a field of a new instance of its owner.
func ReadField(owner, name, descriptor string) Op {
	return Seq(Instance(owner), FieldOp(GetField, owner, name, descriptor), drop(descriptor))
}

// WriteField clears a field of a new instance of its owner.
func WriteField(owner, name, descriptor string) Op {
	return Seq(Instance(owner), zero(descriptor), FieldOp(PutField, owner, name, descriptor))
}

// ForName calls Class.forName with a constant binary name, such as "p.A".
func ForName(name string) Op {
	return Seq(String(name), Invoke(OnClass, "java/lang/Class", "forName", "(Ljava/lang/String;)Ljava/lang/Class;"), Pop())
}

// Print writes a line to standard output.
func Print(text string) Op {
	return Seq(FieldOp(GetStatic, "java/lang/System", "out", "Ljava/io/PrintStream;"), String(text),
		Invoke(Virtual, "java/io/PrintStream", "println", "(Ljava/lang/String;)V"))
}

// Try runs the statements and swallows what they throw of the class caught.
func Try(caught string, body ...Op) Op { return guard(caught, body, Pop()) }

// Finally runs the statements under a handler for everything, which throws it again.
func Finally(body ...Op) Op { return guard("", body, Raw(0xBF)) }

// Catching runs the handler with the throwable on the stack.
func Catching(caught string, handler Op, body ...Op) Op { return guard(caught, body, handler) }

func zero(descriptor string) Op { return Raw(kindOf(descriptor).zero...) }

func drop(descriptor string) Op { return Raw(kindOf(descriptor).drop...) }

// Opaque pushes an object of the class of which nothing is known before it runs.
func Opaque(class string) Op {
	return Seq(Invoke(OnClass, "java.lang.Thread", "currentThread", "()Ljava/lang/Thread;"), Cast(class))
}

// Sometimes runs the statements only if something unforeseen has happened.
func Sometimes(body ...Op) Op {
	return func(a *assembler) {
		Invoke(OnClass, "java.lang.Thread", "interrupted", "()Z")(a)
		branch := len(a.code)
		a.indexed(0x99, 0) // ifeq
		Seq(body...)(a)
		copy(a.code[branch+1:], u2(nil, len(a.code)-branch))
		a.frame(0)
	}
}
