package lifecycle

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// uploadLag is how long the service may take to show an upload that it has received in full.
const uploadLag = 10 * time.Second

// media uploads an object's content, and leaves the rest of it to the plain provider.
// Content is never downloaded: its hashes show drift.
type media struct {
	Lifecycle
	kind     *apiType
	contents *contents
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
	given, arg := contentOf(object.Inputs)
	secret := given.IsSecret()
	if arg != "" && !holds(object.Outputs, fingerprintOf(object.Inputs)) {
		object.Inputs = object.Inputs.With(value.Keys(arg), otherContent(object.Outputs, given, arg).SecretIf(secret))
	}
	for _, hash := range []string{"crc32c", "md5Hash"} {
		object.Outputs = object.Outputs.With(value.Keys(hash), object.Outputs[hash].SecretIf(secret))
	}
	return object, err
}

// otherContent returns what stands for the content of a live object, in the form of the input that it has drifted from.
func otherContent(live value.Object, given value.Value, arg string) value.Value {
	if provider.IsFingerprint(given) || len(given.Text()) > longestKept {
		size, _ := live["size"].Int()
		fingerprint := value.Object{provider.FingerprintSize: value.Int(size), provider.FingerprintCRC32C: value.String(live["crc32c"].Text())}
		return fingerprint.With(value.Keys(provider.FingerprintMD5), live["md5Hash"]).Value()
	}
	note := fmt.Sprintf("(other content: %s bytes, CRC32C %s)", live["size"].Text(), live["crc32c"].Text())
	if arg == contentBytes {
		note = base64.StdEncoding.EncodeToString([]byte(note))
	}
	return value.String(note)
}

// Check puts a fingerprint in the place of a file's path, or of long content.
func (p media) Check(ctx context.Context, req provider.CheckRequest) (provider.Checked, error) {
	given, arg := contentOf(req.Inputs)
	if _, second := contentOf(without(req.Inputs, arg)); second != "" {
		return provider.Checked{}, fieldError(second, "set one of the two", "it is set along with %s", arg)
	}
	ignored := req.Old != nil && provider.IsFingerprint(given) && value.Equal(given, req.Old.Inputs[arg]) // by IgnoreChanges
	if ignored {
		req.Inputs = without(req.Inputs, arg)
	}
	checked, err := p.Lifecycle.Check(ctx, req)
	switch {
	case err != nil || arg == "" || given.IsUnknown():
		return checked, err
	case ignored:
		checked.Inputs = checked.Inputs.With(value.Keys(arg), given)
		return checked, nil
	case arg != contentFile && len(given.Text()) <= longestKept:
		return checked, nil
	}
	open := inlineContent(given, arg)
	if arg == contentFile {
		open = fileContent(p.kind.host.Dir(), given.Text())
	}
	fingerprint, err := open.fingerprint()
	if err != nil {
		return checked, fieldError(arg, "check the path, which starts from the project's folder", "%v", err)
	}
	p.contents.keep(req.URN, fingerprint.Fields(), open)
	secret := given.IsSecret() || slices.ContainsFunc(req.SecretOutputs, func(name string) bool {
		return name == arg || name == "crc32c" || name == "md5Hash"
	})
	checked.Inputs = checked.Inputs.With(value.Keys(arg), fingerprint.SecretIf(secret))
	return checked, nil
}

// reuploads reports whether an update gives new content. Without any, the content is left alone.
// Where the old content is not on record, its hashes tell.
func reuploads(old *provider.Object, next value.Object) bool {
	_, had := contentOf(old.Inputs)
	switch given, arg := contentOf(next); {
	case arg == "" || given.IsUnknown():
		return arg != ""
	case had == "":
		return old.Outputs["crc32c"].IsNull() || !holds(old.Outputs, fingerprintOf(next))
	default:
		return !holds(fingerprintOf(old.Inputs), fingerprintOf(next))
	}
}

func bare(object provider.Object) provider.Object {
	object.Inputs = without(object.Inputs, contentArgs()...)
	return object
}

func (p media) Compare(ctx context.Context, req provider.PlanRequest) (provider.Plan, error) {
	diff, err := p.Lifecycle.Compare(ctx, provider.PlanRequest{URN: req.URN, Old: new(bare(*req.Old)), New: new(bare(*req.New))})
	if _, arg := contentOf(req.New.Inputs); arg == "" || reuploads(req.Old, req.New.Inputs) {
		req.Old = &provider.Object{Inputs: withFingerprint(req.Old.Inputs)}
		diff.Changes = append(diff.Changes, changes(req, false, contentArgs()...)...)
	}
	return diff, err
}

func (p media) Predict(ctx context.Context, req provider.PlanRequest, changes []provider.Change) (provider.Plan, error) {
	if req.Old == nil || !reuploads(req.Old, req.New.Inputs) {
		return p.Lifecycle.Predict(ctx, req, changes)
	}
	outputs := value.Object{}
	for _, name := range append(contentArgs(), "bucket", "name") {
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
	if len(m.Progress) > 0 && p.contents.find(m.URN, m.New.Inputs) == nil {
		return p.awaitUpload(ctx, m)
	}
	return redo(ctx, p, m)
}

// awaitUpload settles an upload that cannot be sent again, since the journal has only its fingerprint.
// If it does not arrive, the next plan shows it again.
func (p media) awaitUpload(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	lookup := provider.LookupRequest{URN: m.URN, ID: m.New.Identity, Like: m.New}
	for pace := p.kind.host.Polling(uploadLag); ; {
		object, err := lookupTwice(ctx, p.Lifecycle, lookup)
		switch {
		case err != nil:
			return nil, err
		case object != nil && holds(object.Outputs, fingerprintOf(m.New.Inputs)):
			made, err := p.uploaded(ctx, m, object.Outputs, object)
			return &made, err
		case pace.Spent():
			return m.Old, nil
		}
		if err := pace.Pause(ctx); err != nil {
			return nil, err
		}
	}
}

// upload writes the object if it is still at the given generation, where 0 is none.
func (p media) upload(ctx context.Context, m provider.Mutation, generation string) (provider.Object, error) {
	a := p.kind.host.Begin(m)
	body := &uploadBody{content: p.contents.find(m.URN, m.New.Inputs), fingerprint: fingerprintOf(m.New.Inputs)}
	if body.content == nil {
		return provider.Object{}, a.Conclude(unsendable(m, errors.New("only its size and digest are on record")), nil)
	}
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
	reply, failure := sendBody(ctx, a, p.uploadRequest(m.New.Inputs, body, generation), body)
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
	case object != nil && a.Unsure && holds(object.Outputs, body.fingerprint): // a lost call made it
		return p.uploaded(ctx, m, object.Outputs, object)
	case !overtaken:
		return provider.Object{}, a.Conclude(failure, nil)
	}
	return provider.Object{}, a.Conclude(explainOvertaken(m, generation, object, failure, unread), nil)
}

// sendBody repeats an upload until it is answered, or its content turns out to be another.
func sendBody(ctx context.Context, a *rest.Attempt, req transport.Request, body *uploadBody) (reply value.Value, err error) {
	err = a.Run(ctx, rest.Call{Try: func() (failure error) {
		wasUnsure := a.Unsure
		reply, failure = a.Send(ctx, req)
		if cause := body.broken.Load(); cause != nil {
			a.Unsure = wasUnsure // a request that was cut short stores nothing
			return unsendable(a.Mutation, *cause)
		}
		return failure
	}})
	return reply, err
}

func unsendable(m provider.Mutation, cause error) error {
	_, arg := contentOf(m.New.Inputs)
	return fieldError(arg, "run the command again to see the new plan", "the content was not uploaded: %v", cause)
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

func (p media) uploadRequest(inputs value.Object, body *uploadBody, generation string) transport.Request {
	k := p.kind
	query := url.Values{"uploadType": {"multipart"}, "ifGenerationMatch": {generation}}
	metadata := value.Object{"crc32c": body.fingerprint[provider.FingerprintCRC32C]}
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
	body.head = slices.Concat(part("application/json; charset=utf-8")[2:], metadata.Value().JSON(), part(contentType))
	body.tail = []byte("\r\n--" + boundary + "--\r\n")
	return transport.Request{
		Verb: http.MethodPost, URL: k.api.RootURL + "upload/" + k.api.ServicePath + resname.Join(segments), Query: query,
		ContentType: "multipart/related; boundary=" + boundary, Stream: body,
	}
}
