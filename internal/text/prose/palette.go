package prose

// Palette colours text for a terminal if it is true.
type Palette bool

// Style is an ANSI rendition.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "1;31"
	Green  Style = "32"
	Yellow Style = "1;33"
	Cyan   Style = "36"
)

// Paint makes text Printable and gives it a style.
func (p Palette) Paint(style Style, text string) string {
	text = Printable(text)
	if !p || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}
