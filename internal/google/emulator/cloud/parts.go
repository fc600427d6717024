package cloud

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// partHandler returns the handler of a method that acts on one part of a resource, or nil.
func (c *call) partHandler() handler {
	all, err := rules.Parts()
	c.tx.fail(err)
	m := all[c.req.API.Name][c.req.Key]
	if m == nil {
		return nil
	}
	standsAlone := m.Keep != nil || m.Fetch || m.Drop
	if c.req.Kind == nil || standsAlone { // it is in no collection with a get, and operations ask for a kind
		own := *c.req.Route
		own.Kind = &route.Kind{Word: own.Word(), Object: cmp.Or(own.Request, own.Response), Get: &own, Rules: &rules.Kind{}}
		c.req.Route = &own
	}
	if standsAlone {
		return func() (tree.Object, error) { return serveAlone(c.tx, c.req, c.committer, m) }
	}
	if m.Behaviour == "" {
		resolver := &resolver{tx: c.tx, api: c.req.API, kind: c.req.Kind}
		return (&partEditor{tx: c.tx, req: c.req, finder: c.finder, resolver: resolver, committer: c.committer, rule: m}).serve
	}
	vpc := &sharedVPC{tx: c.tx, req: c.req, finder: c.finder, committer: c.committer}
	tags := &tagBindings{tx: c.tx, req: c.req, committer: c.committer}
	connections := &connections{tx: c.tx, req: c.req, committer: c.committer}
	issuer := &issuer{tx: c.tx, req: c.req, finder: c.finder, creator: c.creator, deleter: c.deleter, committer: c.committer}
	return map[string]handler{
		"disableHost": vpc.disableHost, "attachProject": vpc.attach, "detachProject": vpc.detach, "getHost": vpc.getHost,
		"bindTag": tags.bind, "listTagBindings": tags.list, "unbindTag": tags.unbind,
		"connect": connections.create, "listConnections": connections.list,
		"patchConnection": connections.patch, "disconnect": connections.delete,
		"generateIdentity": issuer.serviceIdentity, "issueCertificate": issuer.certificate,
		"issueHMACKey": issuer.hmacKey, "deleteHMACKey": issuer.deleteHMACKey,
	}[m.Behaviour]
}

// serveAlone stores, reads or deletes something that has a name of its own.
func serveAlone(t *tx, req *request, committer *committer, m *rules.PartMethod) (tree.Object, error) {
	o := newObject(req.API, req.Kind, req.name, tree.Object{})
	s := t.requestScope(req, o)
	o.Name = cmp.Or(s.text(m.At), o.Name)
	before := read[object](t, o.key())
	switch {
	case m.Fetch && before != nil:
		return req.API.Codec.Render(req.Response, before.Body), nil
	case m.Fetch && m.Reply != nil:
		reply := s.expand(m.Reply).(tree.Object)
		var children []any
		for key := range t.store.Keys(o.key() + "/") {
			child := tree.Object{"name": nameOf(key)}
			tree.Merge(child, read[object](t, key).Body)
			children = append(children, child)
		}
		reply[m.Children] = children
		return req.API.Codec.Render(req.Response, reply), nil
	case before == nil && m.Keep == nil:
		return nil, wire.NotFound(o.Name)
	case m.Drop:
		return committer.commit(deleting, before, before)
	case before != nil && m.Once:
		return nil, wire.Errorf(http.StatusConflict, "The resource '%s' already exists", o.Name)
	}
	if body, ok := s.expand(m.Keep).(tree.Object); ok {
		tree.Merge(o.Body, body)
	}
	if before == nil {
		return committer.commit(creating, o, nil)
	}
	return committer.commit(updating, o, before)
}

// partEditor serves one method of parts.yaml.
type partEditor struct {
	tx        *tx
	req       *request
	finder    *finder
	resolver  *resolver
	committer *committer
	rule      *rules.PartMethod
}

func (p *partEditor) serve() (tree.Object, error) {
	if p.rule.Show != "" || p.rule.Reply != nil {
		return p.show()
	}
	before, err := p.finder.findIdle(p.req.ownName())
	if err != nil {
		return nil, err
	}
	o := before.copy()
	s := p.tx.requestScope(p.req, o)
	s.assign(p.rule.Set, mirror)
	if path := cmp.Or(p.rule.Add, p.rule.Put, p.rule.Patch, p.rule.Remove); path != "" {
		if err := p.editList(o, path, s.expand(p.rule.Element)); err != nil {
			return nil, err
		}
	}
	if o.Word == "networks" {
		p.tx.settlePeerings(o, before)
	}
	o.Revision++
	s.stamp(p.req.API, p.req.Kind)
	return p.committer.commit(updating, o, before)
}

func (p *partEditor) show() (tree.Object, error) {
	o, err := p.finder.find(p.req.ownName())
	if err != nil {
		return nil, err
	}
	s := p.tx.requestScope(p.req, o)
	if p.rule.Reply != nil {
		return p.req.API.Codec.Render(p.req.Response, s.expand(p.rule.Reply).(tree.Object)), nil
	}
	list, _ := tree.Get(o.Body, p.rule.Show).([]any)
	for i := 0; p.rule.Element != nil && i < len(list); i++ {
		s.extra["each"] = list[i]
		list[i] = s.expand(p.rule.Element)
	}
	return p.req.API.Codec.Render(p.req.Response, tree.Object{p.rule.Into: list}), nil
}

func (p *partEditor) editList(o *object, path string, sent any) error {
	elements, isList := sent.([]any)
	if !isList {
		elements = []any{sent}
	}
	list, _ := tree.Get(o.Body, path).([]any)
	for _, element := range elements {
		element, err := p.checked(o, element)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(list, func(other any) bool { return p.id(other) == p.id(element) })
		switch {
		case at >= 0 && p.rule.Add != "":
			return wire.Errorf(http.StatusBadRequest, "'%s' has %s in %s already.", o.Name, p.id(element), path)
		case at < 0 && p.rule.Patch+p.rule.Remove != "":
			return wire.Errorf(http.StatusBadRequest, "'%s' does not have %s in %s.", o.Name, p.id(element), path)
		case at < 0:
			list = append(list, element)
		case p.rule.Remove != "":
			list = slices.Delete(list, at, at+1)
		case p.rule.Put != "":
			list[at] = element
		default:
			tree.Merge(list[at].(tree.Object), element.(tree.Object))
		}
	}
	tree.Set(o.Body, path, list)
	return nil
}

// checked returns an element as the service keeps it, or refuses it.
func (p *partEditor) checked(o *object, element any) (any, error) {
	if element == nil {
		return nil, wire.Missing("resource")
	}
	if sent, ok := element.(tree.Object); ok {
		fields := tree.Clone(p.rule.Defaults)
		maps.Copy(fields, sent)
		if err := check(p.req.API, rules.Case{Required: p.rule.Required}, fields, "resource."); err != nil {
			return nil, err
		}
		element = fields
	}
	if p.rule.Links == "" {
		return element, nil
	}
	holder, path := tree.Object{"element": element}, "element"
	if p.rule.Links != "." {
		path += "." + p.rule.Links
	}
	for _, slot := range tree.Present(holder, path) {
		if p.rule.Remove != "" { // what it names may be gone
			slot.Set(wire.LinkMark + p.resolver.referent(o, tree.Text(slot.Value)))
		} else if err := p.resolver.resolve(o, nil, slot, rules.Reference{Loose: true}); err != nil {
			return nil, err
		}
	}
	return holder["element"], nil
}

func (p *partEditor) id(element any) string {
	if _, isStruct := element.(tree.Object); !isStruct {
		return "'" + tree.Text(element) + "'"
	}
	var id string
	for _, field := range p.rule.By {
		id += "'" + tree.Text(tree.Get(element, field)) + "'"
	}
	return id
}
