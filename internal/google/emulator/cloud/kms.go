package cloud

import (
	"bytes"
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strconv"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

const maxPlaintext = 64 << 10

// cryptoKeys serves Cloud KMS's symmetric encryption. A ciphertext starts with the id of the version that made it.
type cryptoKeys struct {
	tx     *tx
	req    *request
	finder *finder
}

func unfitKey(format string, args ...any) error {
	return wire.Errorf(http.StatusBadRequest, format, args...).With("FAILED_PRECONDITION", "failedPrecondition")
}

func checksum(data []byte) string { return strconv.FormatUint(uint64(crc32c(data)), 10) }

// key finds the request's key, once its checksums hold. The first version is made at the key's first use.
func (k *cryptoKeys) key() (*object, error) {
	for _, field := range []string{"plaintext", "ciphertext", "additionalAuthenticatedData"} {
		if sum := k.req.Body[field+"Crc32c"]; sum != nil && tree.Text(sum) != checksum(decodeBytes(k.req.Body[field])) {
			return nil, wire.Invalid(field+"Crc32c", sum, "It is not the checksum of the data.")
		}
	}
	key, err := k.finder.find(k.req.ownName())
	if err != nil {
		return nil, err
	}
	if key.Body["purpose"] != "ENCRYPT_DECRYPT" {
		return nil, unfitKey("%s has the purpose %s, and not ENCRYPT_DECRYPT.", key.Name, key.Body["purpose"])
	}
	if name := key.Name + "/cryptoKeyVersions/1"; read[object](k.tx, keyOf(key.API, name)) == nil {
		k.tx.save(newObject(k.req.API, k.req.API.KindOf(name), name, tree.Object{"name": name, "state": "ENABLED"}))
	}
	return key, nil
}

// version returns the cipher of an enabled version.
func (k *cryptoKeys) version(key *object, id string) (cipher.AEAD, error) {
	version := read[object](k.tx, keyOf(key.API, key.Name+"/cryptoKeyVersions/"+id))
	if version == nil {
		return nil, wire.Invalid("cryptoKeyVersion", id, "The key has no such version.")
	}
	if state := cmp.Or(tree.Text(version.Body["state"]), "ENABLED"); state != "ENABLED" {
		return nil, unfitKey("%s is not enabled, current state is: %s.", version.Name, state)
	}
	material := sha256.Sum256([]byte(version.Name + version.UID))
	blocks, err := aes.NewCipher(material[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(blocks)
}

func primaryOf(key *object) string { return cmp.Or(tree.Text(key.Hidden["primary"]), "1") }

func (k *cryptoKeys) encrypt() (tree.Object, error) {
	key, err := k.key()
	if err != nil {
		return nil, err
	}
	plaintext, id := decodeBytes(k.req.Body["plaintext"]), primaryOf(key)
	if len(plaintext) == 0 || len(plaintext) > maxPlaintext {
		return nil, wire.Invalid("plaintext", "", "It must have between 1 byte and 64 KiB.")
	}
	aead, err := k.version(key, id)
	if err != nil {
		return nil, err
	}
	sealed := aead.Seal([]byte(id+":"), nil, plaintext, decodeBytes(k.req.Body["additionalAuthenticatedData"]))
	return k.req.API.Codec.Render(k.req.Response, tree.Object{
		"name": key.Name + "/cryptoKeyVersions/" + id, "ciphertext": base64.StdEncoding.EncodeToString(sealed),
		"ciphertextCrc32c": checksum(sealed), "verifiedPlaintextCrc32c": k.req.Body["plaintextCrc32c"] != nil,
		"verifiedAdditionalAuthenticatedDataCrc32c": k.req.Body["additionalAuthenticatedDataCrc32c"] != nil,
	}), nil
}

func (k *cryptoKeys) decrypt() (tree.Object, error) {
	key, err := k.key()
	if err != nil {
		return nil, err
	}
	invalid := wire.Errorf(http.StatusBadRequest, "Decryption failed: the ciphertext is invalid.")
	id, sealed, found := bytes.Cut(decodeBytes(k.req.Body["ciphertext"]), []byte(":"))
	if !found {
		return nil, invalid
	}
	aead, err := k.version(key, string(id))
	if err != nil {
		return nil, err
	}
	plaintext, err := aead.Open(nil, nil, sealed, decodeBytes(k.req.Body["additionalAuthenticatedData"]))
	if err != nil {
		return nil, invalid
	}
	return k.req.API.Codec.Render(k.req.Response, tree.Object{
		"plaintext": base64.StdEncoding.EncodeToString(plaintext), "plaintextCrc32c": checksum(plaintext),
		"usedPrimary": string(id) == primaryOf(key),
	}), nil
}

func (k *cryptoKeys) setPrimary() (tree.Object, error) {
	key, err := k.key()
	if err != nil {
		return nil, err
	}
	id := tree.Text(k.req.Body["cryptoKeyVersionId"])
	if _, err := k.version(key, id); err != nil {
		return nil, err
	}
	key.Hidden, key.Body["primary"] = tree.Object{"primary": id}, tree.Object{"name": key.Name + "/cryptoKeyVersions/" + id}
	k.tx.save(key)
	return k.tx.present(k.req.API, k.req.Kind, key), nil
}
