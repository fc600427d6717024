package cloud

import (
	"cmp"
	"crypto/md5"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"net/http"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/store"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// Media is the content of a resource such as a Storage object.
type Media struct {
	Type string
	Data []byte
}

// mediaService serves resources that have content, as Storage objects do.
type mediaService struct {
	tx      *tx
	req     *request
	finder  *finder
	namer   *namer
	creator *creator
	deleter *deleter

	download *Media // the content that the request asked for
}

// upload makes a new generation of a resource, in place of any that has its name.
func (m *mediaService) upload() (tree.Object, error) {
	if m.req.Media == nil {
		return nil, wire.Errorf(http.StatusBadRequest,
			"Upload requests must include an uploadType URL parameter and a URL path beginning with /upload/").
			With("INVALID_ARGUMENT", "wrongUrlForUpload")
	}
	for _, field := range []string{"name", "contentEncoding", "kmsKeyName"} {
		if m.req.Query.Get(field) != "" {
			m.req.Body[field] = m.req.Query.Get(field)
		}
	}
	o, err := m.namer.draft()
	if err != nil {
		return nil, err
	}
	if err := m.finder.checkParents(o.Name); err != nil {
		return nil, err
	}
	old := cmp.Or(read[object](m.tx, o.key()), &object{})
	if err := cmp.Or(m.req.checkPreconditions(old.Body), m.describeContent(o)); err != nil {
		return nil, err
	}
	if old.Name != "" {
		if err := m.deleter.checkDeletable(old); err != nil {
			return nil, err
		}
		m.tx.remove(old.key())
	}
	last, _ := strconv.ParseInt(tree.Text(old.Body["generation"]), 10, 64)
	o.Body["generation"] = strconv.FormatInt(max(last+1, m.tx.now.UnixMicro()), 10)
	write(m.tx, store.Record{Key: o.key() + contentSuffix}, append([]byte{}, m.req.Media.Data...))
	return m.creator.insert(o)
}

// describeContent sets the fields that follow from the media, and checks the client's sums.
func (m *mediaService) describeContent(o *object) error {
	hash := md5.Sum(m.req.Media.Data)
	for field, sum := range map[string][]byte{"md5Hash": hash[:], "crc32c": binary.BigEndian.AppendUint32(nil, crc32c(m.req.Media.Data))} {
		actual := base64.StdEncoding.EncodeToString(sum)
		if sent := m.req.Body[field]; !tree.Empty(sent) && sent != actual && !m.req.DryRun {
			return wire.Invalid(field, sent, "It does not match that of the data, "+actual+".")
		}
		o.Body[field] = actual
	}
	o.Body["size"] = strconv.Itoa(len(m.req.Media.Data))
	o.Body["contentType"] = cmp.Or(tree.Text(o.Body["contentType"]), m.req.Media.Type, "application/octet-stream")
	return nil
}

func crc32c(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

// decodeBytes reads base64, in either alphabet, that the codec has checked.
func decodeBytes(v any) []byte {
	data, _ := value.DecodeBytes(tree.Text(v))
	return data
}

func (m *mediaService) getOrDownload() (tree.Object, error) {
	o, err := m.finder.findIdle(m.req.name)
	if err != nil {
		return nil, err
	}
	if asked := m.req.Query.Get("generation"); asked != "" && asked != o.Body["generation"] {
		return nil, notFound(m.req.Kind, m.req.name)
	}
	if data := read[[]byte](m.tx, o.key()+contentSuffix); data != nil && m.req.Query.Get("alt") == "media" {
		m.download = &Media{Type: tree.Text(o.Body["contentType"]), Data: *data}
	}
	return m.tx.present(m.req.API, m.req.Kind, o), nil
}

// listByPrefix lists names that hold slashes, and rolls up those past a delimiter.
func (m *mediaService) listByPrefix() (tree.Object, error) {
	for _, parameter := range []string{"matchGlob", "startOffset", "endOffset"} {
		if m.req.Query.Get(parameter) != "" {
			return nil, wire.Unimplemented("listing by " + parameter)
		}
	}
	p, err := newPage(m.req)
	if err := cmp.Or(err, m.finder.checkParents(m.req.name)); err != nil {
		return nil, err
	}
	if m.req.Query.Get("filter") != "" {
		return nil, wire.Unimplemented("filtering objects")
	}
	prefix, delimiter := m.req.Query.Get("prefix"), m.req.Query.Get("delimiter")
	var items, folders []any
	for key := range m.tx.store.Members(keyOf(m.req.API.Name, m.req.Kind.Word),
		keyOf(m.req.API.Name, m.req.name)+"/"+route.Segment(prefix), p.after) {
		o := read[object](m.tx, key)
		rest, matches := strings.CutPrefix(tree.Text(o.Body["name"]), prefix)
		head, _, nested := strings.Cut(rest, delimiter)
		folder := prefix + head + delimiter
		nested = nested && delimiter != ""
		if !matches {
			continue
		}
		if nested && len(folders) > 0 && folders[len(folders)-1] == folder {
			p.keys[len(p.keys)-1] = key
			continue
		}
		item := m.tx.present(m.req.API, m.req.Kind, o)
		if !p.offer(key, item) {
			break
		}
		if nested {
			folders = append(folders, folder)
		} else {
			items = append(items, item)
		}
	}
	reply := p.reply(m.req, "items", items)
	if folders != nil {
		reply["prefixes"] = folders
	}
	return reply, nil
}
