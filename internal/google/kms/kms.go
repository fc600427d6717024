// Package kms encrypts and decrypts small texts with a symmetric Cloud KMS key. Every call
// goes to Cloud KMS's one host, whatever a key's name says, and is checked against its CRC32C.
package kms

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/lazy"
	"github.com/purlin-iac/purlin/internal/value"
)

var (
	keyName = lazy.Regexp(`^projects/[a-z0-9][-a-z0-9.:]*/locations/[-a-z0-9]+/keyRings/[-\w]+/cryptoKeys/[-\w]+$`)

	errChecksum = errors.New("a checksum shows that the data was damaged on its way")
)

// Encrypt uses the key's primary version.
func Encrypt(ctx context.Context, client *transport.Client, key string, plaintext []byte) ([]byte, error) {
	reply, err := call(ctx, client, key, "encrypt", "plaintext", plaintext)
	if err != nil {
		return nil, err
	}
	if !reply.Get("verifiedPlaintextCrc32c").Bool() {
		return nil, failure(key, "encrypt", errChecksum)
	}
	return verified(reply, key, "encrypt", "ciphertext")
}

// Decrypt needs no version, since the ciphertext names its own.
func Decrypt(ctx context.Context, client *transport.Client, key string, ciphertext []byte) ([]byte, error) {
	reply, err := call(ctx, client, key, "decrypt", "ciphertext", ciphertext)
	if err != nil {
		return nil, err
	}
	return verified(reply, key, "decrypt", "plaintext")
}

func call(ctx context.Context, client *transport.Client, key, method, field string, data []byte) (value.Value, error) {
	if !keyName().MatchString(key) {
		return value.Value{}, &diag.Error{
			Cause: fmt.Errorf("%q is not the name of a Cloud KMS key; nothing was changed", key),
			Next:  "write it like gcpkms://projects/P/locations/L/keyRings/R/cryptoKeys/K, with no version",
		}
	}
	request := transport.Request{
		Verb: http.MethodPost, URL: "https://cloudkms.googleapis.com/v1/" + key + ":" + method, Reads: true,
		Body: value.Object{
			field: value.String(base64.StdEncoding.EncodeToString(data)), field + "Crc32c": value.String(checksum(data)),
		}.Value(),
	}
	backoff := &transport.Backoff{First: 200 * time.Millisecond, Longest: 5 * time.Second, Budget: 30 * time.Second, Sleep: transport.Sleep}
	reply, err := client.Retry(httplog.Show(ctx, httplog.Nothing), request, backoff)
	if err != nil {
		return reply, failure(key, method, err)
	}
	return reply, nil
}

func checksum(data []byte) string {
	return strconv.FormatUint(uint64(crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))), 10)
}

func verified(reply value.Value, key, method, field string) ([]byte, error) {
	data, err := base64.StdEncoding.DecodeString(reply.Get(field).Text())
	if err != nil || reply.Get(field+"Crc32c").Text() != checksum(data) {
		return nil, failure(key, method, errChecksum)
	}
	return data, nil
}

func failure(key, method string, cause error) error {
	next := "check the network and your Google credentials, and try again"
	if inner, ok := errors.AsType[*diag.Error](cause); ok && inner.Next != "" {
		cause, next = inner.Cause, inner.Next
	}
	switch code := transport.Code(cause); {
	case code == http.StatusForbidden:
		next = "have roles/cloudkms.cryptoKeyEncrypterDecrypter on the key granted to you, and check that the Cloud KMS API is enabled"
	case code == http.StatusNotFound:
		next = "check the key's name, and that it exists"
	case code == http.StatusBadRequest && strings.Contains(cause.Error(), "not enabled"):
		next = "enable or restore that version of the key; if it is lost, set PURLIN_NO_KMS=1 to manage what holds no secret"
	case code == http.StatusBadRequest:
		next = "check that the key's purpose is ENCRYPT_DECRYPT, and that it is the one that the secrets were encrypted with"
	}
	return &diag.Error{Cause: fmt.Errorf("cannot %s with the Cloud KMS key %s, so nothing was changed: %w", method, key, cause), Next: next}
}
