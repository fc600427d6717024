package lifecycle

import (
	"bytes"
	"context"
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// privateNumber is the key in Private of a version's number. Its place is its secret.
const privateNumber = "number"

// version is a payload that is added to a secret and never changes.
type version struct{ kind *apiType }

func (p version) parents() resname.Template { return p.kind.self[:len(p.kind.self)-2] }

func lastSegment(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }

func payloadOf(inputs value.Object) []byte {
	if text := inputs["secretData"]; !text.IsNull() {
		return []byte(text.Text())
	}
	return decodeBytes(inputs.Get("payload", "data").Text())
}

func payloadUnknown(inputs value.Object) bool {
	return inputs["secretData"].IsUnknown() || inputs["payload"].HasUnknown()
}

func (p version) Check(ctx context.Context, req provider.CheckRequest) (provider.Checked, error) {
	parent, checked, err := p.kind.place(ctx, p.parents(), req)
	switch inputs := checked.Inputs; {
	case err != nil:
		return checked, err
	case !inputs["secretData"].IsNull() && !inputs["payload"].IsNull():
		return checked, fieldError("payload", "set one of the two", "it is set along with secretData")
	case !payloadUnknown(inputs) && len(payloadOf(inputs)) == 0:
		return checked, fieldError("secretData", "set it to text, or payload.data to bytes", "the version has no payload")
	case parent.Segments != nil:
		checked.Needs = p.kind.boundTo(ctx, parent)
	}
	checked.Inputs = checked.Inputs.With(value.Keys("payload"), checked.Inputs["payload"].SecretIf(true))
	if req.Old != nil {
		checked.Private = over(checked.Private, without(req.Old.Private, privatePlace))
	}
	checked.AutoNamed = true
	return checked, nil
}

func (p version) Compare(_ context.Context, req provider.PlanRequest) (provider.Plan, error) {
	diff := provider.Plan{Changes: p.kind.placeChanges(p.parents(), req)}
	if payloadUnknown(req.New.Inputs) || !bytes.Equal(payloadOf(req.Old.Inputs), payloadOf(req.New.Inputs)) {
		diff.Changes = append(diff.Changes, changes(req, true, "payload", "secretData")...)
	}
	return diff, nil
}

func (p version) Predict(_ context.Context, req provider.PlanRequest, _ []provider.Change) (provider.Plan, error) {
	return provider.Plan{Outputs: req.New.Inputs}, nil
}

// read returns a version of parent, or nil if it is gone or destroyed.
func (p version) read(ctx context.Context, parent resname.Name, number string, inputs value.Object) (*provider.Object, error) {
	live, err := p.kind.fetchTwice(ctx, p.kind.request(p.kind.rest.Get, member(p.kind.self, parent, number)))
	if live == nil && err == nil {
		return nil, p.checkUnlisted(ctx, parent, number)
	}
	if live == nil || isDestroyed(live.Value()) {
		return nil, err
	}
	return p.objectFrom(ctx, parent, inputs, live), nil
}

func isDestroyed(live value.Value) bool {
	return live.Get("state").Text() == "DESTROYED" || !live.Get("scheduledDestroyTime").IsNull()
}

// checkUnlisted fails if the list of a secret's versions has one that a read has missed.
func (p version) checkUnlisted(ctx context.Context, parent resname.Name, number string) error {
	pages, err := p.kind.host.Pages(ctx, p.kind.request(p.kind.rest.List, member(p.kind.self, parent, "-")))
	if err != nil && !transport.Refused(err) {
		return rest.Advise(err)
	}
	for _, item := range listedItems(pages) {
		if name := item.Get("name").Text(); lastSegment(name) == number && !isDestroyed(item) {
			return rest.Contradicted(name, "a list of its collection has it")
		}
	}
	return nil
}

func (p version) objectFrom(ctx context.Context, parent resname.Name, inputs, live value.Object) *provider.Object {
	name := member(p.kind.self, parent, lastSegment(live["name"].Text())) // the number may have been an alias
	return &provider.Object{
		ID: p.kind.version + resname.Join(name.Segments), Identity: name.Identity(), AutoNamed: true, Needs: p.kind.boundTo(ctx, parent),
		Inputs: inputs, Outputs: over(model.MarkSecrets(p.kind.api, p.kind.resource, live), inputs),
		Private: over(placed(parent), value.Object{privateNumber: value.String(name.Last())}),
	}
}

// access returns the payload of a version, marked secret.
func (p version) access(ctx context.Context, name resname.Name) (value.Value, error) {
	req := p.kind.request(p.kind.rest.Get, name)
	req.URL += ":access"
	reply, err := p.kind.fetchTwice(ctx, req)
	return value.Object{"data": reply.Get("payload", "data")}.Value().Secret(), err
}

func (p version) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	old := &stored.Object
	parent, err := p.kind.storedPlace(p.parents(), old)
	if err != nil || p.kind.host.Offline() {
		return old, err
	}
	return p.read(ctx, parent, old.Private[privateNumber].Text(), old.Inputs)
}

// Lookup reads the payload too, which is what a program most often looks a version up for.
func (p version) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	name, err := p.kind.named(p.kind.self, req.ID)
	if err != nil {
		return nil, err
	}
	parent := resname.Name{Service: name.Service, Segments: name.Segments[:len(name.Segments)-2]}
	object, err := p.read(ctx, parent, name.Last(), nil)
	if object == nil {
		return nil, err
	}
	payload, err := p.access(ctx, member(p.kind.self, parent, object.Private[privateNumber].Text()))
	if err != nil {
		return nil, err
	}
	object.Inputs = value.Object{p.kind.rest.IDArg: value.String(resname.Join(parent.Segments)), "payload": payload}
	like := req.Like
	sameSecret := like != nil && value.Equal(like.Private[privatePlace], object.Private[privatePlace])
	if sameSecret && bytes.Equal(payloadOf(like.Inputs), payloadOf(object.Inputs)) {
		object.Inputs = like.Inputs
	}
	object.Outputs = over(object.Outputs, object.Inputs)
	if text := string(payloadOf(object.Inputs)); text == strings.ToValidUTF8(text, "") {
		object.Outputs["secretData"] = value.String(text).Secret()
	}
	return object, nil
}

func (p version) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	a, data := p.kind.host.Begin(m), payloadOf(m.New.Inputs)
	parent, err := p.kind.storedPlace(p.parents(), m.New)
	if err != nil {
		return provider.Object{}, a.Conclude(a.InDoubt(err), nil)
	}
	create := p.kind.request(p.kind.rest.Write, member(p.kind.self, parent, "-"))
	create.Body = value.Object{"payload": m.New.Inputs["payload"]}.With(value.Keys("payload", "data"),
		value.String(base64.StdEncoding.EncodeToString(data))).Value()
	reply, err := p.kind.minted(ctx, a, mint{create: create, recognize: func(ctx context.Context, name string) (bool, error) {
		payload, err := p.access(ctx, member(p.kind.self, parent, lastSegment(name)))
		if err == nil && payload.Get("data").IsNull() {
			err = rest.Contradicted(name, "a list of its collection has it")
		}
		return bytes.Equal(decodeBytes(payload.Get("data").Text()), data), err
	}}, parent)
	if err != nil {
		return provider.Object{}, a.Conclude(err, nil)
	}
	object, err := appeared(ctx, p.kind.host, a, func() (*provider.Object, error) {
		return p.read(ctx, parent, lastSegment(reply["name"].Text()), m.New.Inputs)
	})
	if transport.Refused(err) {
		return provider.Object{}, a.Conclude(err, p.objectFrom(ctx, parent, m.New.Inputs, reply))
	}
	if err != nil {
		return provider.Object{}, a.Conclude(err, nil)
	}
	return *object, nil
}

// Update makes no call: it only follows a payload that was unknown and turned out the same.
func (p version) Update(_ context.Context, m provider.Mutation) (provider.Object, error) {
	return p.kind.updated(*m.Old, *m.New), nil
}

func (p version) Delete(ctx context.Context, m provider.Mutation) error {
	a, stored := p.kind.host.Begin(m), provider.Stored{URN: m.URN, Object: *m.Old}
	if err := a.Save(ctx, sending()); err != nil {
		return err
	}
	parent, err := p.kind.storedPlace(p.parents(), m.Old)
	if err != nil {
		return a.Conclude(a.InDoubt(err), nil)
	}
	req := p.kind.request(p.kind.rest.Delete, member(p.kind.self, parent, m.Old.Private[privateNumber].Text()))
	req.Body = value.Object{}.Value()
	missed := false
	failure := a.Run(ctx, rest.Call{
		Try: func() error {
			_, err := a.Send(ctx, req)
			return err
		},
		Judge: func(failure error) rest.Verdict {
			if transport.Code(failure) == http.StatusNotFound && !missed { // one such answer may be false
				missed = true
				return rest.Verdict{Retry: true}
			}
			return rest.Usual(failure)
		},
	})
	if failure == nil {
		return nil
	}
	live, err := p.Read(ctx, stored)
	switch {
	case err != nil:
		return a.Conclude(a.InDoubt(failure), nil)
	case live == nil: // the service refuses to destroy one twice
		return nil
	}
	return a.Conclude(failure, nil)
}

func (p version) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	return redo(ctx, p, m)
}

func decodeBytes(text string) []byte {
	data, _ := value.DecodeBytes(text) // Check has seen to it
	return data
}
