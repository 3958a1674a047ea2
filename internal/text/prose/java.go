package prose

import "strings"

// Member spells a member of a class as Java does: "m(I)V" of p.Api is
// "void p.Api.m(int)", and "f:I" is "int p.Api.f". The class may be empty.
// Text that is neither a method nor a field is kept.
func Member(class, member string) string {
	if class != "" {
		class += "."
	}
	if name, descriptor, isMethod := strings.Cut(member, "("); isMethod {
		var params []string
		for descriptor != "" && descriptor[0] != ')' {
			var param string
			param, descriptor = javaType(descriptor)
			params = append(params, param)
		}
		if result, rest := javaType(strings.TrimPrefix(descriptor, ")")); result != "" && rest == "" {
			return result + " " + class + name + "(" + strings.Join(params, ", ") + ")"
		}
	} else if name, descriptor, isField := strings.Cut(member, ":"); isField {
		if kind, rest := javaType(descriptor); kind != "" && rest == "" {
			return kind + " " + class + name
		}
	}
	return class + member
}

// Declaration spells "public static m(I)V" as "public static void m(int)".
// A fact about a class, such as "extends p.Base", is kept.
func Declaration(item string) string {
	end := strings.IndexAny(item, "(:")
	if end < 0 {
		return item
	}
	start := strings.LastIndexByte(item[:end], ' ') + 1
	return item[:start] + Member("", item[start:])
}

// Frame returns a method of a call chain as a stack trace has it:
// "p.Main.main([Ljava/lang/String;)V" is "p.Main.main".
func Frame(method string) string {
	name, _, _ := strings.Cut(method, "(")
	return name
}

// javaType reads one type of a descriptor and returns its simple name. At a
// fault it returns nothing.
func javaType(descriptor string) (name, rest string) {
	element := strings.TrimLeft(descriptor, "[")
	brackets := strings.Repeat("[]", len(descriptor)-len(element))
	if element == "" {
		return "", ""
	}
	if i := strings.IndexByte("BCDFIJSVZ", element[0]); i >= 0 {
		primitives := [...]string{"byte", "char", "double", "float", "int", "long", "short", "void", "boolean"}
		return primitives[i] + brackets, element[1:]
	}
	class, rest, closed := strings.Cut(element[1:], ";")
	if element[0] != 'L' || !closed {
		return "", ""
	}
	return class[strings.LastIndexAny(class, "/.")+1:] + brackets, rest
}
