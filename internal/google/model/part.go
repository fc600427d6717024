package model

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Part finds one piece of a parent among its neighbors, and builds the calls that change it and no other.
type Part struct {
	*schema.Part
	kind    *Kind
	compare Comparer
}

// Part returns the comparer's object as a part. Its type must be one.
func (c Comparer) Part() Part { return Part{Part: c.kind.REST.Part, kind: c.kind, compare: c} }

// Request builds a call. Fields are those of the part, for a call that takes it.
func (p Part) Request(call schema.Call, fields value.Object) (transport.Request, error) {
	m := p.kind.API.Methods[call.Method]
	segments, ok := resname.ParseTemplate(call.Path).Fill(p.compare.At)
	if !ok {
		return transport.Request{}, fmt.Errorf("the inputs do not fill the path %s", call.Path)
	}
	req := p.kind.Requests.newRequest(m, segments, nil)
	query, err := p.expand(call.Query)
	if err != nil {
		return req, err
	}
	req.Query = url.Values{}
	for name, text := range query {
		req.Query.Set(name, text)
	}
	if m.Request == "" {
		return req, nil
	}
	element, err := p.element(fields)
	if err != nil {
		return req, err
	}
	body := value.Object{}.Value()
	if place, _, ok := p.kind.Shape.placeIn(m.Request, call.As); ok {
		body = body.With(place, element)
	} else if call.As == schema.WholeRequest {
		body = element
	}
	fixed, err := p.expand(call.Body)
	for path, text := range fixed {
		place, t, _ := p.kind.Shape.placeIn(m.Request, path)
		body = body.With(place, fromText(t, p.asReference(call.Body[path], text)))
	}
	req.Body = body
	return req, err
}

// asReference returns the relative name of the object that a template's one variable names. An address holds
// only its id, and Compute takes no bare id for a reference. Any other text comes back as it is.
func (p Part) asReference(template, text string) string {
	collection, at := p.kind.Rules.Field(value.Keys(strings.Trim(template, "{}"))).Names, maps.Clone(p.compare.At)
	if end := strings.LastIndexByte(at["zone"], '-'); end > 0 {
		at["region"] = at["zone"][:end]
	}
	segments, ok := resname.ParseTemplate(collection).Fill(at)
	if collection == "" || !ok || strings.Contains(text, "/") {
		return text
	}
	return resname.Join(resname.Name{Segments: append(segments, text)}.In(at["project"]).Segments)
}

// fromText returns the text of a template as a field takes it.
func fromText(t schema.Type, text string) value.Value {
	switch t.Kind {
	case schema.Bool:
		isTrue, _ := strconv.ParseBool(text)
		return value.Bool(isTrue)
	case schema.List:
		return value.List(fromText(*t.Elem, text))
	}
	return inFormOf(t, value.String(text))
}

// expand fills in templates from the object's address.
func (p Part) expand(templates map[string]string) (map[string]string, error) {
	texts := map[string]string{}
	for key, template := range templates {
		var pairs []string
		for variable, text := range p.compare.At {
			pairs = append(pairs, "{"+variable+"}", text)
			if mark := "{" + variable + "Number}"; strings.Contains(template, mark) {
				number, err := p.compare.number(text)
				if err != nil {
					return nil, &diag.Error{
						Field: variable, Cause: fmt.Errorf("the service takes the project by its number, which cannot be read: %w", err),
						Next: "grant resourcemanager.projects.get on the project, or give its number",
					}
				}
				pairs = append(pairs, mark, number)
			}
		}
		texts[key] = strings.NewReplacer(pairs...).Replace(template)
	}
	return texts, nil
}

// element returns the part as the parent's list holds it. A null among the fields stays, since it clears.
func (p Part) element(fields value.Object) (value.Value, error) {
	element := value.Object{}
	for name, v := range fields {
		if f := p.kind.Shape.Outputs.Find(name); f != nil && !noRequest(f) {
			element[cmp.Or(p.Renamed[name], name)] = v
		}
	}
	key, err := p.expand(p.Key)
	for field, text := range key {
		if p.Plain && p.Rewrites {
			return value.String(text), nil
		}
		if element.At(dotted(field)).IsNull() {
			element = element.With(dotted(field), value.String(text))
		}
	}
	return element.Value(), err
}

// WithClears returns the fields of a change, with an explicit value wherever the program has dropped one.
// A method such as updatePeering keeps what a request leaves out.
func (p Part) WithClears(fields, oldInputs value.Object) value.Object {
	return p.cleared(nil, fields, oldInputs)
}

func (p Part) cleared(at value.Path, fields, old value.Object) value.Object {
	fields = fields.Clone()
	for name, was := range old {
		path, now := at.Append(value.Key(name)), fields[name]
		switch t := p.kind.Shape.fieldAt(path).Type; {
		case !p.kind.Shape.InBody(path.Top()):
		case now.Kind() == value.KindObject:
			fields[name] = p.cleared(path, now.Fields(), was.Fields()).Value().SecretIf(now.IsSecret())
		case now.IsNull() && t.Kind == schema.List:
			fields[name] = value.List()
		case now.IsNull():
			fields[name] = p.kind.Routes.orAssumed(path, now)
		}
	}
	return fields
}

// Find returns the part as the pages of a read show it, or nil.
func (p Part) Find(pages []value.Value) (value.Object, error) {
	for _, page := range pages {
		candidates := []value.Value{page}
		if p.In != "" {
			candidates = slices.Clone(page.At(dotted(p.In)).Items())
		}
		for i := 0; p.Under != "" && i < len(candidates); i++ {
			candidates[i] = candidates[i].Get(p.Under)
		}
		i, err := p.indexIn(candidates)
		if err != nil {
			return nil, err
		}
		if i >= 0 {
			return p.fieldsOf(candidates[i]), nil
		}
	}
	return nil, nil
}

func (p Part) fieldsOf(element value.Value) value.Object {
	fields := value.Object{}
	for _, f := range p.kind.Shape.Outputs {
		shown := element.At(dotted(cmp.Or(p.Shown[f.Name], p.Renamed[f.Name], f.Name)))
		if p.Plain && p.Key[f.Name] != "" {
			shown = element
		}
		fields = fields.With(value.Keys(f.Name), shown)
	}
	return fields
}

func (p Part) indexIn(elements []value.Value) (int, error) {
	key, err := p.expand(p.Key)
	return slices.IndexFunc(elements, func(element value.Value) bool {
		for field, want := range key {
			got := element.At(dotted(field))
			if p.Plain {
				got = element
			}
			if !p.isKey(field, want, got) {
				return false
			}
		}
		return true
	}), err
}

// isKey reports whether a value of an element is the wanted one, in any spelling that the service may give it.
func (p Part) isKey(field, want string, got value.Value) bool {
	switch {
	case got.Text() == want:
		return true
	case got.IsNull(): // a read leaves out a zero
		return want == "0"
	case p.Key[field] == "{project}":
		return p.compare.SameProject(want, got.Text())
	}
	return p.compare.sameReference(dotted(field), want, got.Text())
}

// Rewrite builds the parent's update that puts fields in the part's place, or removes the part if they are nil.
// All other elements go back as they were read, with the parent's lock.
func (p Part) Rewrite(parent value.Value, fields value.Object, adding bool) (transport.Request, error) {
	elements := slices.Clone(parent.At(dotted(p.In)).Items())
	i, err := p.indexIn(elements)
	if err != nil {
		return transport.Request{}, err
	}
	element, err := p.element(fields)
	if err != nil {
		return transport.Request{}, err
	}
	relative := p.kind.Names.Relative(p.compare.At)
	switch {
	case adding && i >= 0:
		return transport.Request{}, refusedLocally(http.StatusConflict, "ALREADY_EXISTS", relative+" already exists")
	case adding:
		elements = append(elements, element)
	case i < 0:
		return transport.Request{}, refusedLocally(http.StatusNotFound, "NOT_FOUND", relative+" does not exist")
	case fields == nil:
		elements = slices.Delete(elements, i, i+1)
	default:
		elements[i] = element
	}
	req, err := p.Request(p.Add, nil)
	body := req.Body.With(dotted(p.In), value.List(elements...)).Fields()
	req.Body = p.kind.Shape.withLocks(body, p.kind.Shape.Fields(p.kind.API.Methods[p.Add.Method].Request), parent.Fields()).Value()
	if p.IfMatch {
		req.IfMatch = parent.Get("etag").Text()
	}
	return req, err
}

// refusedLocally returns what the service would answer if the part had methods of its own.
func refusedLocally(code int, status, message string) error {
	body := value.Object{"status": value.String(status), "message": value.String(message)}
	return transport.NewError("the read of its parent", code, body.Value())
}

// isSoleChild reports whether a part's name, up to an index, is of something that has no id of
// its own. A service project needs its host, projects/P/xpnHost.
func (n *Names) isSoleChild(i int) bool {
	if n.rest.Part == nil || i == 0 || i+1 == len(n.Self) {
		return false
	}
	word := n.Self[i]
	return word.Var == "" && !resname.IsScope(word.Literal) && n.Self[i-1].Var != "" && n.Self[i+1].Var == ""
}

// InList returns the item of the pages of a list that is the object at an address, or nil.
func (n *Names) InList(pages []value.Value, holder string, at Address) value.Object {
	wanted := n.Identity(at)
	for _, page := range pages {
		for _, item := range page.Get(holder).Items() {
			if own, ok := n.ListedAs(item, at); ok && n.Identity(own) == wanted && !IsGone(n.rules, item) {
				return item.Fields()
			}
		}
	}
	return nil
}
