package jarsign

import (
	"bytes"
	"cmp"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/asn1"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/smallstep/pkcs7"
)

// largestBlock is ten times a block with two long certificate chains. It bounds the parser's recursion.
const largestBlock = 128 << 10

var (
	oidMD5       = asn1.ObjectIdentifier{1, 2, 840, 113549, 2, 5}
	oidTimestamp = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 9, 16, 2, 14}
)

// readBlock returns the identity of a block's signer, which is empty if the JVM
// would take the jar for unsigned, and whether the block signs the file.
func readBlock(data, signatureFile []byte, sha1Digests bool) (signer string, valid bool) {
	if len(data) > largestBlock {
		return "", false
	}
	block, err := pkcs7.Parse(data)
	if err != nil {
		return "", false
	}
	certificate := block.GetOnlySigner()
	if certificate == nil || disabled(block, certificate, sha1Digests) {
		return "", false
	}
	block.Content = signatureFile
	err = block.Verify()
	_, mismatch := errors.AsType[*pkcs7.MessageDigestMismatchError](err)
	// Any other error may be an algorithm that Java has and Go lacks, such as DSA.
	return identity(certificate, block.Certificates), !mismatch && !errors.Is(err, rsa.ErrVerification)
}

// disabled applies the default of the JDK's jdk.jar.disabledAlgorithms.
func disabled(block *pkcs7.PKCS7, certificate *x509.Certificate, sha1Digests bool) bool {
	const leastKeyBits, sha1LastYear = 1024, 2018
	if key, isRSA := certificate.PublicKey.(*rsa.PublicKey); isRSA && key.N.BitLen() < leastKeyBits {
		return true
	}
	digest := block.Signers[0].DigestAlgorithm.Algorithm
	if digest.Equal(oidMD5) {
		return true
	}
	if sha1Digests || digest.Equal(pkcs7.OIDDigestAlgorithmSHA1) {
		stamped := timestamp(block)
		return stamped.IsZero() || stamped.Year() > sha1LastYear
	}
	return false
}

// timestamp returns when an authority saw the signature (RFC 3161); zero if none did.
func timestamp(block *pkcs7.PKCS7) time.Time {
	var info struct {
		Version                 int
		Policy, Imprint, Serial asn1.RawValue
		Time                    time.Time `asn1:"generalized"`
	}
	for _, attribute := range block.Signers[0].UnauthenticatedAttributes {
		if !attribute.Type.Equal(oidTimestamp) {
			continue
		}
		if token, err := pkcs7.Parse(attribute.Value.Bytes); err == nil {
			_, _ = asn1.Unmarshal(token.Content, &info) // a faulty one leaves the time zero
		}
	}
	return info.Time
}

// identity names a certificate, with a hash of its chain, since the JVM compares whole chains.
func identity(signer *x509.Certificate, all []*x509.Certificate) string {
	var chain []byte
	others := slices.Clone(all)
	for c := signer; ; {
		chain = append(chain, c.Raw...)
		others = slices.DeleteFunc(others, c.Equal)
		i := slices.IndexFunc(others, func(other *x509.Certificate) bool { return bytes.Equal(other.RawSubject, c.RawIssuer) })
		if i < 0 || bytes.Equal(c.RawSubject, c.RawIssuer) {
			break
		}
		c = others[i]
	}
	sum := sha256.Sum256(chain)
	return fmt.Sprintf("%s (%x)", cmp.Or(signer.Subject.CommonName, signer.Subject.String()), sum[:8])
}
