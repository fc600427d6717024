package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"
)

// checkSignature succeeds if one of the keys signed sums.
func checkSignature(keys []signingKey, sums, signature []byte) error {
	var ring openpgp.EntityList
	var unreadable error
	for _, key := range keys {
		read, err := openpgp.ReadArmoredKeyRing(strings.NewReader(key.Armor))
		ring, unreadable = append(ring, read...), errors.Join(unreadable, err)
	}
	if len(ring) == 0 {
		return fmt.Errorf("no key can be read: %w", unreadable)
	}
	check := openpgp.CheckDetachedSignature
	if bytes.HasPrefix(signature, []byte("-----BEGIN")) {
		check = openpgp.CheckArmoredDetachedSignature
	}
	_, err := check(ring, bytes.NewReader(sums), bytes.NewReader(signature), nil)
	// Releases outlive their keys, and nobody signs them again. The library says this only of a signature that is right
	// and whose key is not revoked.
	if errors.Is(err, pgperrors.ErrKeyExpired) {
		return nil
	}
	return err
}

// hashes returns those of every platform from a release's SHA256SUMS. The file names there hold the version, so another
// version's signed list does not pass for this one's.
func (r release) hashes(sums []byte, version, platform string) (platforms, error) {
	stem, _ := strings.CutSuffix(r.Filename, "_"+platform+".zip")
	if !strings.HasSuffix(stem, "_"+version) && !strings.HasSuffix(stem, "_v"+version) {
		return nil, fmt.Errorf("the file on offer, %q, is not of version %s for %s", r.Filename, version, platform)
	}
	all := platforms{}
	for line := range strings.Lines(string(sums)) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		rest, isOurs := strings.CutPrefix(strings.TrimLeft(name, " *"), stem+"_")
		listed, isZip := strings.CutSuffix(rest, ".zip")
		zh := "zh:" + strings.ToLower(sum)
		if isOurs && isZip && isPlatform(listed) && isHash(zh) {
			all[listed] = []string{zh}
		}
	}
	if !slices.Contains(all[platform], r.zh()) {
		return nil, fmt.Errorf("the hash of %q is not the one in SHA256SUMS", r.Filename)
	}
	for other, signed := range all {
		stated := r.Packages[other].Hashes
		if other == platform || !slices.Contains(stated, signed[0]) {
			continue
		}
		all.add(other, slices.DeleteFunc(stated, func(hash string) bool { return !isHash(hash) || strings.HasPrefix(hash, "zh:") })...)
	}
	return all, nil
}

func (r release) zh() string { return "zh:" + strings.ToLower(r.Shasum) }
