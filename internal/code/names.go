package code

// LongestName bounds the strings that are taken for the names of classes.
const LongestName = 200

// InClassName reports whether a byte may be part of a binary class name.
func InClassName(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '.' || c == '$' || c == '_' || c >= 0x80
}

// LooksLikeClass reports whether a text is spelled as classes are by convention: a
// package in lower case, and then a capital.
func LooksLikeClass[T string | []byte](text T) bool {
	if len(text) < 3 || len(text) > LongestName || text[0] < 'a' || text[0] > 'z' || text[len(text)-1] == '.' {
		return false
	}
	hasCapital := false
	for i := 1; i < len(text); i++ {
		c := text[i]
		if !InClassName(c) {
			return false
		}
		hasCapital = hasCapital || text[i-1] == '.' && c >= 'A' && c <= 'Z'
	}
	return hasCapital
}
