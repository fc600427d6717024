package lifecycle

import (
	"bytes"
	"context"
	"crypto/md5"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// The two ways of giving an object's content.
const (
	contentText  = "content"
	contentBytes = "contentBytes"
)

// media uploads an object's content, and leaves the rest of it to the plain provider.
// Content is never downloaded: its hashes show drift.
type media struct {
	Lifecycle
	kind *apiType
}

func decodeBytes(text string) []byte {
	data, _ := value.DecodeBytes(text) // Check has seen to it
	return data
}

// contentOf returns the content that inputs give, and the argument that does, if any.
func contentOf(inputs value.Object) (data []byte, arg string) {
	switch {
	case !inputs[contentText].IsNull():
		return []byte(inputs[contentText].Text()), contentText
	case !inputs[contentBytes].IsNull():
		return decodeBytes(inputs[contentBytes].Text()), contentBytes
	}
	return nil, ""
}

func checksum(data []byte) string {
	return base64.StdEncoding.EncodeToString(binary.BigEndian.AppendUint32(nil, crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))))
}

// holds reports whether an object has this content, by each hash that it shows.
func holds(live value.Object, data []byte) bool {
	digest := md5.Sum(data)
	wanted := map[string]string{
		"crc32c":  checksum(data),
		"md5Hash": base64.StdEncoding.EncodeToString(digest[:]),
		"size":    fmt.Sprint(len(data)),
	}
	for field, want := range wanted {
		if got := live[field]; !got.IsNull() && got.Text() != want {
			return false
		}
	}
	return true
}

// observed puts a note in the place of content that has drifted, and hides the
// hashes of secret content, from which a short one could be guessed.
func observed(object *provider.Object, err error) (*provider.Object, error) {
	if left := leftBy(err); left != nil {
		_, _ = observed(left, nil)
	}
	if object == nil {
		return nil, err
	}
	data, arg := contentOf(object.Inputs)
	secret := object.Inputs[arg].IsSecret()
	if arg != "" && !holds(object.Outputs, data) {
		note := fmt.Sprintf("(other content: %s bytes, CRC32C %s)", object.Outputs["size"].Text(), object.Outputs["crc32c"].Text())
		if arg == contentBytes {
			note = base64.StdEncoding.EncodeToString([]byte(note))
		}
		object.Inputs = object.Inputs.With(value.Keys(arg), value.String(note).SecretIf(secret))
	}
	for _, hash := range []string{"crc32c", "md5Hash"} {
		object.Outputs = object.Outputs.With(value.Keys(hash), object.Outputs[hash].SecretIf(secret))
	}
	return object, err
}

func (p media) Check(ctx context.Context, req provider.CheckRequest) (provider.Checked, error) {
	if !req.Inputs[contentText].IsNull() && !req.Inputs[contentBytes].IsNull() {
		return provider.Checked{}, fieldError(contentBytes, "set one of the two", "it is set along with %s", contentText)
	}
	return p.Lifecycle.Check(ctx, req)
}

// reuploads reports whether an update gives new content. Without any, the content is left alone.
// Where the old content is not on record, its hashes tell.
func reuploads(old *provider.Object, next value.Object) bool {
	before, had := contentOf(old.Inputs)
	switch after, arg := contentOf(next); {
	case arg == "" || next[arg].IsUnknown():
		return arg != ""
	case had == "":
		return old.Outputs["crc32c"].IsNull() || !holds(old.Outputs, after)
	default:
		return !bytes.Equal(before, after)
	}
}

func bare(object provider.Object) provider.Object {
	object.Inputs = without(object.Inputs, contentText, contentBytes)
	return object
}

func (p media) Compare(ctx context.Context, req provider.PlanRequest) (provider.Plan, error) {
	diff, err := p.Lifecycle.Compare(ctx, provider.PlanRequest{URN: req.URN, Old: new(bare(*req.Old)), New: new(bare(*req.New))})
	if _, arg := contentOf(req.New.Inputs); arg == "" || reuploads(req.Old, req.New.Inputs) {
		diff.Changes = append(diff.Changes, changes(req, false, contentText, contentBytes)...)
	}
	return diff, err
}

func (p media) Predict(ctx context.Context, req provider.PlanRequest, changes []provider.Change) (provider.Plan, error) {
	if req.Old == nil || !reuploads(req.Old, req.New.Inputs) {
		return p.Lifecycle.Predict(ctx, req, changes)
	}
	outputs := value.Object{}
	for _, name := range []string{"bucket", "name", contentText, contentBytes} {
		outputs = outputs.With(value.Keys(name), req.New.Inputs[name])
	}
	return provider.Plan{Outputs: outputs.With(value.Keys("selfLink"), req.Old.Outputs["selfLink"])}, nil
}

func (p media) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	return observed(p.Lifecycle.Read(ctx, stored))
}

func (p media) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	object, err := observed(p.Lifecycle.Lookup(ctx, req))
	if object != nil && req.Like == nil { // they follow from the content, so a program has no business setting them
		object.Inputs = without(object.Inputs, "crc32c", "md5Hash")
	}
	return object, err
}

func (p media) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	return p.upload(ctx, m, "0")
}

func (p media) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	if reuploads(m.Old, m.New.Inputs) {
		return p.upload(ctx, m, m.Old.Outputs["generation"].Text())
	}
	object, err := p.Lifecycle.Update(ctx, m)
	_, err = observed(&object, err)
	return object, err
}

func (p media) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	if m.New == nil || m.Old != nil && !reuploads(m.Old, m.New.Inputs) {
		return observed(p.Lifecycle.Recover(ctx, m))
	}
	return redo(ctx, p, m)
}

// upload writes the object if it is still at the given generation, where 0 is none.
func (p media) upload(ctx context.Context, m provider.Mutation, generation string) (provider.Object, error) {
	a := p.kind.host.Begin(m)
	data, _ := contentOf(m.New.Inputs)
	lookup := provider.LookupRequest{URN: m.URN, ID: m.New.Identity, Like: m.New}
	if m.Old == nil && !a.Unsure { // that the name was free is what lets recovery claim the object
		if taken, err := lookupTwice(ctx, p.Lifecycle, lookup); err != nil {
			return provider.Object{}, a.Conclude(err, nil)
		} else if taken != nil {
			return provider.Object{}, a.Conclude(&provider.ExistsError{ID: taken.ID}, nil)
		}
	}
	if err := a.Save(ctx, sending()); err != nil {
		return provider.Object{}, err
	}
	reply, failure := repeat(ctx, a, p.uploadRequest(m.New.Inputs, data, generation))
	overtaken := transport.Code(failure) == http.StatusPreconditionFailed
	if rest.IsUnsettled(failure) || failure != nil && !overtaken && !a.Unsure {
		return provider.Object{}, a.Conclude(failure, nil)
	}
	object, unread := lookupTwice(ctx, p.Lifecycle, lookup)
	if failure == nil {
		return p.uploaded(ctx, m, reply.Fields(), object)
	}
	switch {
	case unread != nil && a.Unsure:
		return provider.Object{}, unread
	case object != nil && a.Unsure && holds(object.Outputs, data): // a lost call made it
		return p.uploaded(ctx, m, object.Outputs, object)
	case !overtaken:
		return provider.Object{}, a.Conclude(failure, nil)
	}
	return provider.Object{}, a.Conclude(explainOvertaken(m, generation, object, failure, unread), nil)
}

// explainOvertaken says why the precondition of an upload failed, given the read that followed.
func explainOvertaken(m provider.Mutation, generation string, object *provider.Object, failure, unread error) error {
	switch {
	case unread == nil && generationOf(object) == generation: // nobody came between
		return forbiddenByPolicy(failure)
	case object != nil && m.Old == nil:
		return &provider.ExistsError{ID: object.ID}
	}
	changed := fieldError(contentText, "run the command again to see the new plan", "someone else has changed the object since it was read")
	return errors.Join(changed, unread)
}

// generationOf is 0 for an object that does not exist, as in a precondition.
func generationOf(object *provider.Object) string {
	if object == nil {
		return "0"
	}
	return object.Outputs["generation"].Text()
}

// uploaded returns the object as the answer to its upload shows it, so that whatever has happened since is drift.
func (p media) uploaded(ctx context.Context, m provider.Mutation, answer value.Object, read *provider.Object) (provider.Object, error) {
	made := *m.New
	made.Outputs = answer
	object, err := p.kind.host.Written(ctx, provider.Stored{URN: m.URN, Object: made})
	if err != nil {
		return provider.Object{}, err
	}
	if read != nil && value.Equal(read.Outputs["generation"], answer["generation"]) {
		object.Outputs = read.Outputs
	}
	if m.Old != nil {
		object.ID = m.Old.ID
	}
	_, err = observed(&object, nil)
	return object, err
}

func (p media) uploadRequest(inputs value.Object, data []byte, generation string) transport.Request {
	k := p.kind
	query := url.Values{"uploadType": {"multipart"}, "ifGenerationMatch": {generation}}
	metadata := value.Object{"crc32c": value.String(checksum(data))}
	for _, arg := range k.resource.Args {
		v := inputs[arg.Name]
		switch {
		case v.IsNull():
		case !arg.Flags.Has(schema.Parameter):
			metadata[arg.Name] = v
		case k.api.Methods[k.rest.Create].Query.Find(arg.Name) != nil:
			query.Set(arg.Name, v.Text())
		}
	}
	contentType := "application/octet-stream"
	if !inputs[contentText].IsNull() {
		contentType = "text/plain; charset=utf-8"
	}
	// Storage wants the same text here as in the metadata. In a header it must not be able to add another.
	if given := inputs["contentType"].Text(); given != "" && !strings.ContainsFunc(given, unicode.IsControl) {
		contentType = given
	}
	boundary := uuid.NewString()
	part := func(contentType string) []byte {
		return []byte("\r\n--" + boundary + "\r\nContent-Type: " + contentType + "\r\n\r\n")
	}
	at := resname.Vars{}
	parent := resname.ParseTemplate(k.rest.CreatePath)
	for _, variable := range variables(parent) {
		at[variable] = inputs[variable].Text()
	}
	segments, _ := parent.Fill(at)
	return transport.Request{
		Verb: http.MethodPost, URL: k.api.RootURL + "upload/" + k.api.ServicePath + resname.Join(segments), Query: query,
		ContentType: "multipart/related; boundary=" + boundary,
		Raw: slices.Concat(part("application/json; charset=utf-8")[2:], metadata.Value().JSON(), part(contentType), data,
			[]byte("\r\n--"+boundary+"--\r\n")),
	}
}
