package classgen

import "unicode/utf16"

const (
	tagUTF8            = 1
	tagClass           = 7
	tagString          = 8
	tagField           = 9
	tagMethod          = 10
	tagInterfaceMethod = 11
	tagNameAndType     = 12
	tagMethodHandle    = 15
	tagMethodType      = 16
	tagInvokeDynamic   = 18
)

// pool is a constant pool, with the bootstrap methods that its entries number.
type pool struct {
	bytes          []byte
	count          int
	indexes        map[string]int
	bootstraps     []byte
	bootstrapCount int
}

func newPool() *pool { return &pool{count: 1, indexes: map[string]int{}} }

func (p *pool) add(entry []byte) int {
	index, ok := p.indexes[string(entry)]
	if !ok {
		index = p.count
		p.count++
		p.indexes[string(entry)] = index
		p.bytes = append(p.bytes, entry...)
	}
	return index
}

func (p *pool) entry(tag byte, operands ...int) int { return p.add(u2([]byte{tag}, operands...)) }

// utf8 uses the JVM's modified UTF-8: NUL takes two bytes, and each surrogate three.
func (p *pool) utf8(text string) int {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		switch {
		case unit != 0 && unit < 0x80:
			encoded = append(encoded, byte(unit))
		case unit < 0x800:
			encoded = append(encoded, 0xC0|byte(unit>>6), 0x80|byte(unit&0x3F))
		default:
			encoded = append(encoded, 0xE0|byte(unit>>12), 0x80|byte(unit>>6&0x3F), 0x80|byte(unit&0x3F))
		}
	}
	return p.add(append(u2([]byte{tagUTF8}, len(encoded)), encoded...))
}

func (p *pool) class(name string) int { return p.entry(tagClass, p.utf8(internal(name))) }

func (p *pool) classList(names []string) []byte {
	out := u2(nil, len(names))
	for _, name := range names {
		out = u2(out, p.class(name))
	}
	return out
}

func (p *pool) nameAndType(name, descriptor string) int {
	return p.entry(tagNameAndType, p.utf8(name), p.utf8(descriptor))
}

func (p *pool) member(tag byte, owner, name, descriptor string) int {
	return p.entry(tag, p.class(owner), p.nameAndType(name, descriptor))
}

func (p *pool) staticHandle(owner, name, descriptor string) int {
	const refInvokeStatic = 6
	return p.add(u2([]byte{tagMethodHandle, refInvokeStatic}, p.member(tagMethod, owner, name, descriptor)))
}

func (p *pool) bootstrap(handle int, arguments ...int) int {
	p.bootstraps = u2(u2(p.bootstraps, handle, len(arguments)), arguments...)
	p.bootstrapCount++
	return p.bootstrapCount - 1
}

func (p *pool) attribute(name string, content []byte) []byte {
	return append(u4(u2(nil, p.utf8(name)), len(content)), content...)
}
