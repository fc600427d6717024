package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// anyPlace stands in a name for all the members of a collection.
const anyPlace = "-"

// listing finds the objects of one type under one parent.
type listing struct {
	*walk
	node   *node
	parent *object // nil for the project
}

func (l listing) run(ctx context.Context) {
	n := l.node
	if l.parent != nil && !l.parentMayHaveAny() {
		return
	}
	if n.listing.ID != "" {
		l.refuse(l.readParts(ctx), nil)
		return
	}
	at := l.start()
	if m := n.aggregated(); m != nil {
		err := l.listAggregated(ctx, m, at)
		if transport.Code(err) != http.StatusNotImplemented || n.resource.REST.List == "" {
			l.refuse(err, at)
			return
		}
	}
	l.refuse(l.listEverywhere(ctx, at), at)
}

func (l listing) parentMayHaveAny() bool {
	rule := l.node.listing
	isExcepted := rule.UnlessParent != nil && l.project.matches(rule.UnlessParent, l.parent.Body)
	return !isExcepted && l.project.matches(rule.IfParent, l.parent.Body)
}

// start returns as much of an address as the project and the parent give, with anyPlace for the collections between.
func (l listing) start() model.Address {
	known := []string{"projects", l.project.id}
	switch {
	case l.node.listing.Under != "":
		known = nil
	case l.parent != nil:
		known = l.parent.name.Segments
	case !strings.HasPrefix(shapeOf(l.node.self), "projects/"):
		known = nil
	}
	at := model.Address{}
	for i, part := range l.node.self[:l.node.ownStart()] {
		switch {
		case part.Var == "":
		case i < len(known):
			at[part.Var] = known[i]
		default:
			at[part.Var] = anyPlace
		}
	}
	return at
}

// ownStart returns where in a type's name its own id starts.
func (n *node) ownStart() int {
	if i := slices.IndexFunc(n.self, func(part resname.Part) bool { return part.Var == model.OwnID }); i >= 0 {
		return i
	}
	return len(n.self) - 1
}

// listEverywhere lists under a wildcard, or where that does not work, in each place.
func (l listing) listEverywhere(ctx context.Context, at model.Address) error {
	open := slices.IndexFunc(l.node.self, func(part resname.Part) bool { return at[part.Var] == anyPlace })
	if open < 0 {
		return l.list(ctx, at)
	}
	collection := l.node.self[open-1].Literal
	var err error
	if !resname.IsScope(collection) || l.takesWildcard() {
		err = l.list(ctx, at)
		if !transport.Refused(err) || transport.Barred(err) {
			return err
		}
	}
	ids, guessed := l.places.members(ctx, l.node, collection)
	if len(ids) == 0 {
		return err
	}
	failures, addresses := make([]error, len(ids)), make([]model.Address, len(ids))
	var all sync.WaitGroup
	for i, id := range ids {
		addresses[i] = maps.Clone(at)
		addresses[i][l.node.self[open].Var] = id
		all.Go(func() { failures[i] = l.listEverywhere(ctx, addresses[i]) })
	}
	all.Wait()
	if !slices.Contains(failures, nil) {
		return cmp.Or(err, failures[0]) // with no answer at all, none of them can be put down to its place
	}
	for i, failure := range failures {
		if !isNoSuchPlace(failure, guessed) {
			l.refuse(failure, addresses[i])
		}
	}
	return nil
}

func (l listing) takesWildcard() bool {
	// An API with a host for each region shows only that region there.
	return !l.node.rules.Places.NoWildcard && rest.RulesOf(l.host, l.node.api, l.node.resource).RegionalHost == ""
}

// isNoSuchPlace reports whether a failure means that the type is not offered in a place, given that another place has answered.
func isNoSuchPlace(err error, guessed bool) bool {
	refusal, ok := errors.AsType[*transport.Error](err)
	if !ok {
		return guessed && errors.Is(err, transport.ErrNoRoute)
	}
	switch refusal.Code {
	case http.StatusBadRequest, http.StatusNotFound, http.StatusNotImplemented:
		return !transport.Barred(err)
	case http.StatusForbidden:
		return guessed && strings.Contains(refusal.Message, "is not found or access is unauthorized")
	}
	return false
}

// list reads one collection, and takes what its pages show even if a later one fails.
func (l listing) list(ctx context.Context, at model.Address) error {
	m := l.node.api.Methods[l.node.resource.REST.List]
	req := l.request(m, at)
	l.narrow(req.Query, m)
	pages, err := l.caller.pages(ctx, l.node.service(), req)
	holder := itemsField(l.node.api.Fields(m.Response), l.node.resource.Object)
	if holder == "" && err == nil {
		return errors.New("its list does not show whole objects")
	}
	for _, page := range pages {
		l.noteUnreachable(page)
		for _, item := range page.Get(holder).Items() {
			if nameErr := l.take(ctx, item, at); nameErr != nil {
				l.refuse(nameErr, at)
			}
		}
	}
	return err
}

// itemsField returns the field of a list's reply that holds the objects. Some lists show them in a shorter type.
func itemsField(fields schema.Fields, object string) (name string) {
	for _, f := range fields {
		switch {
		case f.Type.Kind != schema.List || f.Type.Elem.Kind != schema.Struct:
		case f.Type.Elem.Ref == object:
			return f.Name
		case name == "":
			name = f.Name
		}
	}
	return name
}

// request fills a method's path, whose variables come in the same order as those of the type's name.
func (l listing) request(m *schema.Method, at model.Address) transport.Request {
	var values []string
	for _, part := range l.node.self {
		if at[part.Var] != "" {
			values = append(values, at[part.Var])
		}
	}
	template, vars := resname.ParseTemplate(m.Flat()), resname.Vars{}
	if _, own := template.Split(); hasOpenRoot(own) && !hasOpenRoot(l.node.self) {
		values = slices.Insert(values, 0, "projects")
	}
	for _, part := range template {
		if part.Var != "" && len(vars) < len(values) {
			vars[part.Var] = values[len(vars)]
		}
	}
	segments, _ := template.Fill(vars)
	req := l.newRequest(m, resname.Join(segments))
	req.Host = model.RegionalHost(rest.RulesOf(l.host, l.node.api, l.node.resource), segments)
	return req
}

func (l listing) newRequest(m *schema.Method, path string) transport.Request {
	api := l.node.api
	req := transport.Request{Verb: m.Verb, URL: api.RootURL + api.ServicePath + path, Query: url.Values{}, APIVersion: m.APIVersion}
	if m.Request != "" {
		req.Body = value.Object{}.Value()
	}
	for name, template := range l.node.listing.Query {
		req.Query.Set(name, l.project.fill(template, l.parent, value.Value{}))
	}
	return req
}

// narrow has the server filter a list that is only read for its own objects.
func (l listing) narrow(query url.Values, m *schema.Method) {
	n := l.node
	servesOthers := n.isMaker || len(n.children) > 0
	if !n.rules.Places.Filters || servesOthers || m.Query.Find("filter") == nil {
		return
	}
	var terms []string
	if l.req.Name != "" {
		terms = append(terms, "(name = "+strconv.Quote(l.req.Name)+")")
	}
	for _, key := range slices.Sorted(maps.Keys(l.req.Labels)) {
		if text := l.req.Labels[key]; text != "" && labelKey.MatchString(key) {
			terms = append(terms, "(labels."+key+" = "+strconv.Quote(text)+")")
		}
	}
	if len(terms) > 0 {
		query.Set("filter", strings.Join(terms, " "))
	}
}

// listAggregated reads a list of all zones and regions, which the zonal and the regional type share.
func (l listing) listAggregated(ctx context.Context, m *schema.Method, at model.Address) error {
	req := l.request(m, at)
	req.Query.Set("returnPartialSuccess", "true")
	l.narrow(req.Query, m)
	pages, err := l.aggregated.get(req.URL+"?"+req.Query.Encode(), func() ([]value.Value, error) {
		return l.caller.pages(ctx, l.node.service(), req)
	})
	for _, page := range pages {
		l.noteUnreachable(page)
		for scope, scoped := range page.Get("items").Fields() {
			if scoped.Get("warning", "code").Text() == "UNREACHABLE" {
				l.report.refuse(l.node, scope, errUnreachable)
			}
			if !strings.HasPrefix(scope, l.node.self[2].Literal+"/") {
				continue
			}
			for _, items := range scoped.Fields() {
				for _, item := range items.Items() {
					l.refuse(l.take(ctx, item, at), at)
				}
			}
		}
	}
	return err
}

var errUnreachable = errors.New("the API could not reach it")

func (l listing) noteUnreachable(page value.Value) {
	for _, field := range []string{"unreachable", "unreachables", "unreachableLocations", "missingZones", "failedLocations"} {
		for _, place := range page.Get(field).Items() {
			l.report.refuse(l.node, place.Text(), errUnreachable)
		}
	}
	for _, warning := range page.Get("warnings").Items() { // Cloud SQL's way
		if warning.Get("code").Text() == "REGION_UNREACHABLE" {
			l.report.refuse(l.node, warning.Get("region").Text(), errUnreachable)
		}
	}
}

// readParts finds the objects of a type that has no list, in its parent or in the reply to the call that its rule names.
func (l listing) readParts(ctx context.Context) (err error) {
	rule := l.node.listing
	var holders []value.Value
	switch m := l.node.api.Methods[rule.Method]; {
	case m == nil && l.parent != nil:
		holders = []value.Value{l.parent.Body}
	case m == nil:
		holders = []value.Value{value.Object{}.Value()}
	case !isRead(rule.Method, m):
		return fmt.Errorf("its rule names %s, which is not a read", rule.Method)
	default:
		holders, err = l.caller.pages(ctx, l.node.service(), l.newRequest(m, l.project.fill(rule.Path, l.parent, value.Value{})))
	}
	for _, holder := range holders {
		for _, item := range valuesAt(holder, rule.In) {
			err = errors.Join(err, l.take(ctx, item, nil))
		}
	}
	if transport.Code(err) == http.StatusNotFound {
		return nil
	}
	return err
}

// isRead allows for the lists that take a POST, such as listInstances.
func isRead(key string, m *schema.Method) bool {
	return m.Verb == http.MethodGet || strings.HasPrefix(key[strings.LastIndexByte(key, '.')+1:], "list")
}

// refuse reports a failure, if there is one, as that of the collection at an address.
func (l listing) refuse(err error, at model.Address) {
	isParentGone := l.parent != nil && transport.Code(err) == http.StatusNotFound
	if err == nil || isParentGone {
		return
	}
	where := ""
	if l.parent != nil {
		where = resname.Join(l.parent.name.Segments)
	}
	for i, part := range l.node.self {
		isPlace := i > 0 && resname.IsScope(l.node.self[i-1].Literal) && l.node.self[i-1].Literal != "global"
		if where == "" && isPlace && at[part.Var] != anyPlace {
			where = at[part.Var]
		}
	}
	l.report.refuse(l.node, where, err)
}
