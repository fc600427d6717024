package lifecycle

import (
	"bytes"
	"crypto/md5"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// The ways of giving an object's content.
const (
	contentText  = "content"
	contentBytes = "contentBytes"
	contentFile  = "contentFile"
)

func contentArgs() []string { return []string{contentText, contentBytes, contentFile} }

// longestKept is the length of the longest input that plans and state hold as it is. For a longer one they have a fingerprint.
const longestKept = 64 << 10

// contentOf returns the input that gives an object's content, and its name, if there is one.
func contentOf(inputs value.Object) (given value.Value, arg string) {
	for _, arg := range contentArgs() {
		if !inputs[arg].IsNull() {
			return inputs[arg], arg
		}
	}
	return value.Value{}, ""
}

// content opens the bytes of an object, as often as it is asked.
type content func() (io.ReadCloser, error)

// inlineContent is that of an input that holds it.
func inlineContent(given value.Value, arg string) content {
	return func() (io.ReadCloser, error) {
		if arg != contentBytes {
			return io.NopCloser(strings.NewReader(given.Text())), nil
		}
		data, err := value.DecodeBytes(given.Text())
		return io.NopCloser(bytes.NewReader(data)), err
	}
}

// fileContent is that of a file, whose path starts from dir.
func fileContent(dir, path string) content {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return func() (io.ReadCloser, error) {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // to open a pipe would hang
			return nil, fmt.Errorf("%s is not a regular file", path)
		}
		return os.Open(path)
	}
}

// fingerprint reads the content through. Its MD5 and CRC32C are written as Storage shows them.
func (open content) fingerprint() (value.Value, error) {
	r, err := open()
	if err != nil {
		return value.Value{}, err
	}
	defer r.Close()
	sha, md, crc := sha256.New(), md5.New(), crc32.New(crc32.MakeTable(crc32.Castagnoli))
	size, err := io.Copy(io.MultiWriter(sha, md, crc), r)
	return value.Object{
		provider.FingerprintSize:   value.Int(size),
		provider.FingerprintSHA256: value.String(hex.EncodeToString(sha.Sum(nil))),
		provider.FingerprintMD5:    value.String(base64.StdEncoding.EncodeToString(md.Sum(nil))),
		provider.FingerprintCRC32C: value.String(base64.StdEncoding.EncodeToString(crc.Sum(nil))),
	}.Value(), err
}

// fingerprintOf returns that of the content which checked or stored inputs give. Without any, it is that of nothing.
func fingerprintOf(inputs value.Object) value.Object {
	given, arg := contentOf(inputs)
	if !provider.IsFingerprint(given) {
		given, _ = inlineContent(given, arg).fingerprint() // Check has decoded it once
	}
	return given.Fields()
}

// withFingerprint returns inputs with a fingerprint in the place of long content, which earlier releases stored whole.
func withFingerprint(inputs value.Object) value.Object {
	given, arg := contentOf(inputs)
	if len(given.Text()) <= longestKept {
		return inputs
	}
	return inputs.With(value.Keys(arg), fingerprintOf(inputs).Value().SecretIf(given.IsSecret()))
}

// holds reports whether a live object, or a fingerprint, is of some content, by each hash that both have.
func holds(live, fingerprint value.Object) bool {
	for field, want := range fingerprint {
		if got := live[field]; !got.IsNull() && got.Text() != want.Text() {
			return false
		}
	}
	return true
}

// contents holds what a run's fingerprints stand for.
type contents struct{ byKey sync.Map }

type contentKey struct {
	resource urn.URN
	sha256   string
}

func (cs *contents) keep(resource urn.URN, fingerprint value.Object, open content) {
	cs.byKey.Store(contentKey{resource, fingerprint[provider.FingerprintSHA256].Text()}, open)
}

// find returns the content of checked inputs. It is nil for a fingerprint that this run has not made.
func (cs *contents) find(resource urn.URN, inputs value.Object) content {
	given, arg := contentOf(inputs)
	if !provider.IsFingerprint(given) {
		return inlineContent(given, arg)
	}
	kept, _ := cs.byKey.Load(contentKey{resource, given.Get(provider.FingerprintSHA256).Text()})
	open, _ := kept.(content)
	return open
}

var errContentChanged = errors.New("the file has changed since the plan")

// uploadBody is the body of an upload: a head, the content and a tail. The tail is sent only after content
// that has the fingerprint, and without it the service stores nothing.
type uploadBody struct {
	head, tail  []byte
	content     content
	fingerprint value.Object
	// broken is why the content could not be sent.
	broken atomic.Pointer[error]
}

func (b *uploadBody) contentSize() int64 {
	size, _ := b.fingerprint[provider.FingerprintSize].Int()
	return size
}

func (b *uploadBody) Size() int64 { return int64(len(b.head)+len(b.tail)) + b.contentSize() }

func (b *uploadBody) Open() (io.ReadCloser, error) {
	r, err := b.content()
	if err != nil {
		b.broken.Store(&err)
		return nil, err
	}
	checked := &checkedReader{body: b, from: r, left: b.contentSize(), sum: sha256.New()}
	return struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(b.head), checked, bytes.NewReader(b.tail)), r}, nil
}

// checkedReader fails as soon as it knows that its bytes are not those of the fingerprint.
type checkedReader struct {
	body *uploadBody
	from io.Reader
	left int64
	sum  hash.Hash
}

func (r *checkedReader) Read(data []byte) (int, error) {
	n, err := r.from.Read(data)
	r.sum.Write(data[:n])
	r.left -= int64(n)
	ended := errors.Is(err, io.EOF)
	switch {
	case r.left < 0, ended && hex.EncodeToString(r.sum.Sum(nil)) != r.body.fingerprint[provider.FingerprintSHA256].Text():
		err = errContentChanged
	case err == nil, ended, errors.Is(err, os.ErrClosed): // the client closes a body that it has given up on
		return n, err
	}
	r.body.broken.Store(&err)
	return 0, err
}
