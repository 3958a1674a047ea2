package classfile

import (
	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/symbol"
)

// mostBootstrapArgs bounds the work for each call site; real ones have a handful.
const mostBootstrapArgs = 256

var (
	objectClass   = symbol.Of("java/lang/Object")
	classClass    = symbol.Of("java/lang/Class")
	lambdaFactory = symbol.Of("java/lang/invoke/LambdaMetafactory")
)

// handleOps gives the operation for each kind of method handle.
var handleOps = [...]code.Op{
	1: code.GetField, code.GetStatic, code.PutField, code.PutStatic,
	code.InvokeVirtual, code.InvokeStatic, code.InvokeSpecial, code.InvokeSpecial, code.InvokeInterface,
}

func (p *Parser) loadConstant(index int) code.Value {
	switch p.tag(index) {
	case tagString:
		p.builder.UseText(p.text(u2(p.body(index, tagString))))
		return code.Text(uint32(index))
	case tagClass:
		p.builder.UseLiteral(p.class(index))
		return code.Value{Type: classClass}
	case tagDynamic:
		p.bootstrap(u2(p.body(index, tagDynamic)))
	default:
		p.resolve(index)
	}
	return code.Value{}
}

// resolve records what the JVM loads to make a constant.
func (p *Parser) resolve(index int) {
	switch p.tag(index) {
	case tagClass:
		p.builder.UseClass(code.Mention, p.class(index))
	case tagMethodType:
		p.mentionAll(p.builder.Signature(p.named(index, tagMethodType)))
	case tagMethodHandle:
		p.handle(index)
	}
}

func (p *Parser) mentionAll(sig *code.Signature) {
	for _, param := range sig.Params[:min(len(sig.Params), mostBootstrapArgs)] {
		p.builder.UseClass(code.Mention, param.Type)
	}
	p.builder.UseClass(code.Mention, sig.Result.Type)
}

// handle records a method handle's use of its member, and returns the owner.
func (p *Parser) handle(index int) symbol.Name {
	const newInvokeSpecial = 8
	body := p.body(index, tagMethodHandle)
	kind, member := int(body[0]), u2(body[1:])
	if kind == 0 || kind >= len(handleOps) || handleOps[kind].IsField() != (p.tag(member) == tagField) {
		p.fail("constant %d is a method handle of the wrong kind %d", index, kind)
		return 0
	}
	id, mode := p.member(handleOps[kind], member, p.builder)
	if p.err != nil {
		return 0
	}
	owner := p.class(u2(p.body(member, p.tag(member))))
	if kind == newInvokeSpecial {
		p.builder.UseClass(code.New, owner)
	}
	p.builder.Use(handleOps[kind], mode|code.ViaHandle, id)
	return owner
}

// bootstrap records a bootstrap method and its arguments, and returns its class.
func (p *Parser) bootstrap(index int) symbol.Name {
	if index >= len(p.bootstraps) {
		p.fail("there is no bootstrap method %d", index)
		return 0
	}
	entry := p.bootstraps[index]
	for args := entry[4:min(len(entry), 4+2*mostBootstrapArgs)]; len(args) > 0; args = args[2:] {
		p.resolve(u2(args))
	}
	return p.handle(u2(entry))
}

func (p *Parser) invokeDynamic(index int) {
	m, b := &p.method, p.builder
	body := p.body(index, tagInvokeDynamic)
	name, desc := p.nameAndType(u2(body[2:]))
	sig := b.Signature(desc)
	for i, arg := range m.popArgs(sig) {
		b.Assign(arg, sig.Params[i].Type)
	}
	p.mentionAll(sig)
	if p.bootstrap(u2(body)) == lambdaFactory && sig.Result.Type != 0 {
		b.Use(code.Lambda, 0, b.Ref(code.Ref{Class: sig.Result.Type, Name: name}))
	}
	m.pushSlots(code.Value{Type: sig.Result.Type}, sig.Result.Width)
}

// appendBootstraps adds each entry of a BootstrapMethods attribute.
func appendBootstraps(entries [][]byte, attribute []byte) [][]byte {
	in := cursor{rest: attribute}
	for range in.count(4) {
		start := in.rest
		in.u2()
		if in.bytes(2 * in.u2()); !in.short {
			entries = append(entries, start[:len(start)-len(in.rest)])
		}
	}
	return entries
}
