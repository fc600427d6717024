package survey

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/lifecycle"
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// object is something that a list has shown.
type object struct {
	registry.Seen
	node *node
	name resname.Name
}

func (o *object) apply(rule quirks.LeaveOut) {
	if rule.Withhold {
		o.Withheld = rule.Reason
	} else {
		o.LeftOut = rule.Reason
	}
}

var labelKey = regexp.MustCompile(`^[-\w]+$`)

// labelPaths are where the APIs keep an object's labels.
func labelPaths() []string {
	return []string{"resourceLabels", "userLabels", "settings.userLabels", "labels", "metadata.labels"}
}

func labelsOf(item value.Value) map[string]string {
	labels := map[string]string{}
	for _, at := range labelPaths() {
		for key, text := range item.Get(strings.Split(at, ".")...).Fields() {
			labels[key] = text.Text()
		}
	}
	return labels
}

// mayHaveLabels reports whether the type has a field at the start of one of labelPaths.
func (n *node) mayHaveLabels() bool {
	return slices.ContainsFunc(labelPaths(), func(at string) bool {
		top, _, _ := strings.Cut(at, ".")
		return n.api.Fields(n.resource.Object).Find(top) != nil
	})
}

// take records an item of a list, and goes on to what lies in it.
func (l listing) take(ctx context.Context, item value.Value, near model.Address) error {
	n := l.node
	if !l.project.matches(n.listing.Only, item) || model.IsGone(rest.RulesOf(l.host, n.api, n.resource), item) {
		return nil
	}
	o, err := l.identify(item, near)
	if err != nil {
		return err
	}
	o.Body, o.Labels, o.Aliases = item, labelsOf(item), l.project.spellings(o.Identity)
	if stamp := item.At(model.StampPath()).Text(); stamp != "" {
		o.Aliases = append(o.Aliases, registry.MadeBy(stamp))
	}
	o.Title = titleOf(o, l.parent)
	if l.parent != nil {
		o.Parent = l.parent.Identity
	}
	rule := l.project.leaveOutRule(n, item, l.parent)
	o.apply(rule)
	l.report.add(o)
	if o.LeftOut != "" && !rule.Open {
		return nil
	}
	for _, child := range n.children {
		l.search(ctx, child, o)
	}
	if n.grants != nil && (l.req.Picks == nil || l.req.Picks(o.Name, o.Labels)) {
		l.tasks.Go(func() { l.readGrants(ctx, o) })
	}
	return nil
}

// identify names an item as the lifecycle of its type would.
func (l listing) identify(item value.Value, near model.Address) (*object, error) {
	n := l.node
	o := &object{node: n, Seen: registry.Seen{Token: n.token()}}
	for version, match := range n.listing.Versions {
		if l.project.matches(match, item) {
			o.Token = schema.Google + ":" + n.api.Name + "/" + version + ":" + n.resource.Name
		}
	}
	unnamed := fmt.Errorf("it lists %q, which is not of the form %s", item.Get("name").Text(), n.self)
	if n.resource.REST.Create == "" { // a service, or a secret's version
		at := maps.Clone(near)
		o.Name = path.Base(item.Get("name").Text())
		at[n.self[n.ownStart()].Var] = o.Name
		segments, ok := n.self.Fill(at)
		if !ok {
			return nil, unnamed
		}
		o.name = resname.Name{Service: n.service(), Segments: segments}
		o.ID, o.Identity = resname.Join(segments), o.name.Identity()
		return o, nil
	}
	kind, err := rest.KindOf(l.host, o.Token)
	if err != nil {
		return nil, err
	}
	at, ok := l.addressOf(kind.Names, item, near)
	if !ok {
		return nil, unnamed
	}
	o.name, _ = kind.Names.NameAt(at)
	o.ID, o.Identity, o.Name = kind.Names.ID(at, nil), kind.Names.Identity(at), cmp.Or(at[model.OwnID], o.name.Last())
	return o, nil
}

func (l listing) addressOf(names *model.Names, item value.Value, near model.Address) (model.Address, bool) {
	if id := l.node.listing.ID; id != "" {
		return names.Parse(l.project.fill(id, l.parent, item))
	}
	if at, ok := names.ListedAs(item, near); ok {
		return at, true
	}
	// The field with the item's id does not say where it is, so another must.
	placed := maps.Clone(near)
	named, _ := names.Parse(cmp.Or(item.Get("resourceName").Text(), item.Get("name").Text()))
	for variable, text := range near {
		if text == anyPlace {
			placed[variable] = cmp.Or(named[variable], item.Get(variable).Text(), anyPlace)
		}
	}
	if at, ok := names.ListedAs(item, placed); ok {
		return at, true
	}
	// Its id may hold slashes, as a log-based metric's does.
	id := item.Get(strings.Split(cmp.Or(l.node.resource.REST.IDField, "name"), ".")...).Text()
	if _, own, isFull := strings.Cut(id, "/"+l.node.self[l.node.ownStart()-1].Literal+"/"); isFull && strings.HasPrefix(id, "projects/") {
		id = own
	}
	placed[model.OwnID] = id
	name, ok := names.NameAt(placed)
	return placed, ok && !slices.Contains(name.Segments, anyPlace)
}

// titleOf returns what a program should call an object, where its id would say little.
func titleOf(o, parent *object) string {
	switch r := o.node.resource; {
	case r.Lifecycle == schema.Service:
		return strings.TrimSuffix(o.Name, domain)
	case r.Lifecycle == schema.Version:
		return plainName(o.name.Segments[len(o.name.Segments)-3]) + "-" + o.Name
	case r.REST.IDStyle == schema.IDFromServer:
		byType := strings.ToLower(r.Name)
		if parent != nil {
			byType = parent.Title + " " + byType
		}
		if name := o.Body.Get("name").Text(); path.Base(name) != o.Name && name != "" {
			byType = name // a build trigger has a name beside its id
		}
		return cmp.Or(o.Body.Get("displayName").Text(), o.Body.Get("shortName").Text(), byType)
	case o.node.ownStart() < len(o.node.self)-1: // a record set's type follows its name
		return o.Name + " " + o.name.Last()
	}
	return plainName(o.Name)
}

var automaticSuffix = regexp.MustCompile(`-[0-9a-f]{7}$`)

// plainName drops the domain of an address, and the suffix of a name that Purlin chose.
func plainName(name string) string {
	name, _, _ = strings.Cut(name, "@")
	if suffix := automaticSuffix.FindString(name); strings.ContainsAny(suffix, "0123456789") {
		return strings.TrimSuffix(name, suffix)
	}
	return name
}

// agentAddress is that of a service agent, whose domain says more than its number does.
var agentAddress = regexp.MustCompile(`^(?:service-)?\d+@(?:gcp-sa-)?([^.]+)\.`)

// leaveOutRule returns the first rule that fits an item, or the zero one.
func (p *project) leaveOutRule(n *node, item value.Value, parent *object) quirks.LeaveOut {
	for _, rule := range n.rules.LeaveOut {
		fits := len(rule.Types) == 0 || slices.Contains(rule.Types, n.resource.Name)
		for own, parents := range rule.AsParent {
			fits = fits && parent != nil && value.Equal(item.Get(own), parent.Body.Get(parents))
		}
		if fits && p.matches(rule.When, item) {
			return rule
		}
	}
	return quirks.LeaveOut{}
}

// readGrants finds the members of an object's policy. A grant goes by the name and labels of its target, so a filter takes both.
func (w *walk) readGrants(ctx context.Context, target *object) {
	n := target.node.grants
	members := lifecycle.NewMembers(w.host, n.api, n.resource)
	pages, err := w.caller.pages(ctx, n.service(), members.Request(target.name))
	if err != nil {
		if transport.Code(err) != http.StatusNotFound { // the target has just gone
			w.report.refuse(n, resname.Join(target.name.Segments), err)
		}
		return
	}
	for _, member := range members.In(target.name, pages[0]) {
		grant := &object{node: n, Seen: registry.Seen{
			Token: n.token(), ID: member.ID, Identity: member.Identity, Name: target.Name, Labels: target.Labels,
			Parent: target.Identity, Body: member.Inputs.Value(), Title: grantTitle(target, member.Inputs),
		}}
		for _, identity := range append([]string{member.Identity}, member.Wholes...) {
			for _, spelling := range w.project.spellings(target.Identity) {
				grant.Aliases = append(grant.Aliases, spelling+strings.TrimPrefix(identity, target.Identity))
			}
		}
		grant.apply(w.project.leaveOutRule(n, grant.Body, target))
		w.report.add(grant)
	}
}

// grantTitle joins the target, unless it is the project, with who holds the grant and the role.
func grantTitle(target *object, inputs value.Object) string {
	_, holder, _ := strings.Cut(inputs["member"].Text(), ":")
	if agent := agentAddress.FindStringSubmatch(holder); agent != nil {
		holder = agent[1] + " agent"
	}
	holder = plainName(strings.TrimSuffix(path.Base(cmp.Or(holder, inputs["member"].Text())), "]"))
	role := path.Base(inputs["role"].Text())
	if shapeOf(target.node.self) == "projects/*" {
		return holder + " " + role
	}
	words := []string{cmp.Or(target.Title, target.Name), holder, role[strings.LastIndexByte(role, '.')+1:]}
	return strings.Join(slices.Compact(words), " ")
}

// made returns the identities of what an object has made, by its API's rules, each with its rule.
func (p *project) made(owner *object) map[string]quirks.Makes {
	rules := map[string]quirks.Makes{}
	for _, rule := range owner.node.rules.Makes {
		if rule.Owner != owner.node.resource.Name || !p.matches(rule.When, owner.Body) {
			continue
		}
		for _, element := range valuesAt(owner.Body, rule.Each) {
			name, ok := resname.Parse(element.At(rule.Link).Text())
			if !ok || !p.matches(rule.If, element) || rule.Namesake && name.Last() != owner.Name {
				continue
			}
			name.Service = cmp.Or(name.Service, apiOf(rule.Types[0]))
			if p.is(name.Project()) {
				name.Segments[1] = p.id
			}
			rules[p.spellings(name.Identity())[0]] = rule
		}
	}
	return rules
}
