// Package jarsign tells who signed the entries of a jar, and whether the JVM
// would find them tampered with. It judges no certificate: nor does a class loader.
package jarsign

import (
	"crypto"
	_ "crypto/md5"  // old jars name it beside a stronger digest
	_ "crypto/sha1" // likewise
	_ "crypto/sha256"
	_ "crypto/sha3"
	_ "crypto/sha512"
	"encoding/base64"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/manifest"
)

// SignatureFile returns the name of the .SF entry that goes with a signature
// block such as META-INF/A.RSA; empty if the entry is no such block.
func SignatureFile(block string) string {
	const folder = "META-INF/"
	if len(block) < len(folder) || !strings.EqualFold(block[:len(folder)], folder) || strings.Contains(block[len(folder):], "/") {
		return ""
	}
	switch extension := path.Ext(block); strings.ToUpper(extension) {
	case ".RSA", ".DSA", ".EC":
		return strings.TrimSuffix(block, extension) + ".SF"
	}
	return ""
}

// Jar holds the signatures of one jar.
type Jar struct {
	raw      []byte
	main     manifest.Section
	sections map[string]manifest.Section
	signers  map[string][]string // by entry
	// broken is why the JVM refuses every entry, signed or not.
	broken string
}

// New starts on a jar with the given manifest and no signatures.
func New(manifestData []byte) *Jar {
	parsed, _ := manifest.Parse(manifestData) // with a faulty one the JVM does not get this far
	j := &Jar{raw: manifestData, main: parsed.Main, sections: map[string]manifest.Section{}, signers: map[string][]string{}}
	for _, s := range parsed.Sections {
		if earlier, repeated := j.sections[s.Name]; repeated {
			s.Headers, s.Raw = append(earlier.Headers, s.Headers...), append(slices.Clip(earlier.Raw), s.Raw...)
		}
		j.sections[s.Name] = s
	}
	return j
}

// Add takes in one signature: the name and contents of its .SF entry, and its
// block. Like the JVM it ignores one that is unreadable or too weak.
func (j *Jar) Add(name string, signatureFile, block []byte) {
	file, err := manifest.Parse(signatureFile)
	if version, _ := file.Main.Get("Signature-Version"); err != nil || version != "1.0" || j.broken != "" {
		return
	}
	signer, valid := readBlock(block, signatureFile, onlyWeakDigests(file))
	if signer == "" {
		return
	}
	if !valid {
		j.broken = "cannot verify signature block file " + strings.TrimSuffix(name, ".SF")
		return
	}
	stated, wrong := check(&file.Main, "-Digest-Manifest", j.raw)
	whole := stated && wrong == ""
	if _, wrong := check(&file.Main, "-Digest-Manifest-Main-Attributes", j.main.Raw); !whole && wrong != "" {
		j.broken = "Invalid signature file digest for Manifest main attributes"
		return
	}
	for _, s := range file.Sections {
		if whole || j.checkSection(&s) {
			j.signers[s.Name] = append(j.signers[s.Name], signer)
		}
		if j.broken != "" {
			return
		}
	}
}

// checkSection reports whether a section of a signature file vouches for the manifest's.
func (j *Jar) checkSection(signed *manifest.Section) bool {
	section, found := j.sections[signed.Name]
	if !found {
		j.broken = "no manifest section for signature file entry " + signed.Name
		return false
	}
	stated, wrong := check(signed, "-Digest", section.Raw)
	if wrong != "" {
		j.broken = fmt.Sprintf("invalid %s signature file digest for %s", wrong, signed.Name)
	}
	return stated
}

// Verify returns who signed an entry, and the message of the SecurityException
// that reading it would cause. It calls read only for an entry that is signed.
func (j *Jar) Verify(entry string, read func() ([]byte, error)) (signers, tampered string) {
	if j.broken != "" || len(j.signers[entry]) == 0 {
		return "", j.broken
	}
	data, err := read()
	if err != nil {
		return "", ""
	}
	section := j.sections[entry]
	stated, wrong := check(&section, "-Digest", data)
	if wrong != "" {
		tampered = fmt.Sprintf("%s digest error for %s", wrong, entry)
	}
	if !stated {
		return "", ""
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(j.signers[entry]))), "; "), tampered
}

var algorithms = []struct {
	name string
	hash crypto.Hash
}{
	{"SHA-256", crypto.SHA256}, {"SHA-384", crypto.SHA384}, {"SHA-512", crypto.SHA512}, {"SHA-224", crypto.SHA224},
	{"SHA256", crypto.SHA256}, {"SHA384", crypto.SHA384}, {"SHA512", crypto.SHA512},
	{"SHA3-256", crypto.SHA3_256}, {"SHA3-384", crypto.SHA3_384}, {"SHA3-512", crypto.SHA3_512},
	{"SHA1", crypto.SHA1}, {"SHA-1", crypto.SHA1}, {"SHA", crypto.SHA1}, {"MD5", crypto.MD5},
}

// onlyWeakDigests reports whether a signature file was made with nothing better than SHA-1.
func onlyWeakDigests(file *manifest.Manifest) bool {
	for _, algorithm := range algorithms {
		_, found := file.Main.Get(algorithm.name + "-Digest-Manifest")
		if !found && len(file.Sections) > 0 {
			_, found = file.Sections[0].Get(algorithm.name + "-Digest")
		}
		if found && algorithm.hash != crypto.SHA1 && algorithm.hash != crypto.MD5 {
			return false
		}
	}
	return true
}

// check compares data with the digests in a section whose names end in suffix.
// It reports whether there are any, and the algorithm of one that differs.
func check(s *manifest.Section, suffix string, data []byte) (stated bool, wrong string) {
	for _, algorithm := range algorithms {
		want, found := s.Get(algorithm.name + suffix)
		if !found {
			continue
		}
		stated = true
		h := algorithm.hash.New()
		h.Write(data)
		if strings.TrimSpace(want) != base64.StdEncoding.EncodeToString(h.Sum(nil)) {
			return true, algorithm.name
		}
	}
	return stated, ""
}
