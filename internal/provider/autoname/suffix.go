package autoname

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

const suffixLength = 7

// Suffix returns the seven hex digits that end an automatic name. The same seed gives the same digits.
func Suffix(seed []byte) string {
	sum := sha256.Sum256(seed)
	return hex.EncodeToString(sum[:])[:suffixLength]
}

// HasSuffix reports whether a name ends as an automatic one does, like "logs-0a1b2c3".
func HasSuffix(name string) bool {
	hyphen := strings.LastIndexByte(name, '-')
	if hyphen < 0 {
		return false
	}
	suffix := name[hyphen+1:]
	return len(suffix) == suffixLength && strings.Trim(suffix, "0123456789abcdef") == ""
}
