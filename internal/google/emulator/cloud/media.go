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

// upload makes a new generation of a resource, in place of any that has its name.
func (c *call) upload() (tree.Object, error) {
	if c.Media == nil {
		return nil, wire.Errorf(http.StatusBadRequest, "Upload requests must include an uploadType URL parameter and a URL path beginning with /upload/").
			With("INVALID_ARGUMENT", "wrongUrlForUpload")
	}
	for _, field := range []string{"name", "contentEncoding", "kmsKeyName"} {
		if c.Query.Get(field) != "" {
			c.Body[field] = c.Query.Get(field)
		}
	}
	o, err := c.draft()
	if err != nil {
		return nil, err
	}
	if err := c.checkParents(o.Name); err != nil {
		return nil, err
	}
	old := cmp.Or(read[object](c.tx, o.key()), &object{})
	if err := cmp.Or(c.checkPreconditions(old.Body), c.describeContent(o)); err != nil {
		return nil, err
	}
	if old.Name != "" {
		if err := c.checkDeletable(old); err != nil {
			return nil, err
		}
		c.remove(old.key())
	}
	last, _ := strconv.ParseInt(tree.Text(old.Body["generation"]), 10, 64)
	o.Body["generation"] = strconv.FormatInt(max(last+1, c.now.UnixMicro()), 10)
	write(c.tx, store.Record{Key: o.key() + contentSuffix}, append([]byte{}, c.Media.Data...))
	return c.insert(o)
}

// describeContent sets the fields that follow from the media, and checks the client's sums.
func (c *call) describeContent(o *object) error {
	hash := md5.Sum(c.Media.Data)
	for field, sum := range map[string][]byte{"md5Hash": hash[:], "crc32c": binary.BigEndian.AppendUint32(nil, crc32c(c.Media.Data))} {
		actual := base64.StdEncoding.EncodeToString(sum)
		if sent := c.Body[field]; !tree.Empty(sent) && sent != actual && !c.DryRun {
			return wire.Invalid(field, sent, "It does not match that of the data, "+actual+".")
		}
		o.Body[field] = actual
	}
	o.Body["size"] = strconv.Itoa(len(c.Media.Data))
	o.Body["contentType"] = cmp.Or(tree.Text(o.Body["contentType"]), c.Media.Type, "application/octet-stream")
	return nil
}

func crc32c(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

// decodeBytes reads base64, in either alphabet, that the codec has checked.
func decodeBytes(v any) []byte {
	data, _ := value.DecodeBytes(tree.Text(v))
	return data
}

func (c *call) getOrDownload() (tree.Object, error) {
	o, err := c.findIdle(c.name)
	if err != nil {
		return nil, err
	}
	if asked := c.Query.Get("generation"); asked != "" && asked != o.Body["generation"] {
		return nil, notFound(c.Kind, c.name)
	}
	if data := read[[]byte](c.tx, o.key()+contentSuffix); data != nil && c.Query.Get("alt") == "media" {
		c.download = &Media{Type: tree.Text(o.Body["contentType"]), Data: *data}
	}
	return c.present(c.API, c.Kind, o), nil
}

// listByPrefix lists names that hold slashes, and rolls up those past a delimiter.
func (c *call) listByPrefix() (tree.Object, error) {
	for _, parameter := range []string{"matchGlob", "startOffset", "endOffset"} {
		if c.Query.Get(parameter) != "" {
			return nil, wire.Unimplemented("listing by " + parameter)
		}
	}
	p, err := c.newPage()
	if err := cmp.Or(err, c.checkParents(c.name)); err != nil {
		return nil, err
	}
	if c.Query.Get("filter") != "" {
		return nil, wire.Unimplemented("filtering objects")
	}
	prefix, delimiter := c.Query.Get("prefix"), c.Query.Get("delimiter")
	var items, folders []any
	for key := range c.store.Members(keyOf(c.API.Name, c.Kind.Word), keyOf(c.API.Name, c.name)+"/"+route.Segment(prefix), p.after) {
		o := read[object](c.tx, key)
		rest, matches := strings.CutPrefix(tree.Text(o.Body["name"]), prefix)
		head, _, nested := strings.Cut(rest, delimiter)
		folder := prefix + head + delimiter
		if nested = nested && delimiter != ""; !matches {
			continue
		} else if nested && len(folders) > 0 && folders[len(folders)-1] == folder {
			p.keys[len(p.keys)-1] = key
			continue
		}
		item := c.present(c.API, c.Kind, o)
		if !p.offer(key, item) {
			break
		}
		if nested {
			folders = append(folders, folder)
		} else {
			items = append(items, item)
		}
	}
	reply := c.pageReply(p, "items", items)
	if folders != nil {
		reply["prefixes"] = folders
	}
	return reply, nil
}
