package estate

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/compose"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

const (
	longestName   = 100
	providersFile = "providers"
)

// layout is the program and the records of one try. The File of its nodes is a stem.
type layout struct {
	w       *workspace.Workspace
	stored  *state.Snapshot
	earlier earlier

	members   []*member
	nodes     []*compose.Node
	exports   []compose.Export
	nodeOf    map[*member]*compose.Node
	urns      map[*compose.Node]urn.URN
	modules   map[string]*compose.Node
	providers map[*explicitProvider]*compose.Node
	// names counts the uses of each name by a type, so that no two resources look alike in a plan.
	names map[[2]string]int
}

func newLayout(w *workspace.Workspace, stored *state.Snapshot, had earlier, members []*member, outputs []adopt.Output) *layout {
	l := &layout{
		w: w, stored: stored, earlier: had, members: members, nodeOf: map[*member]*compose.Node{}, urns: map[*compose.Node]urn.URN{},
		modules: map[string]*compose.Node{}, providers: map[*explicitProvider]*compose.Node{}, names: map[[2]string]int{},
	}
	for _, r := range stored.Records {
		l.names[[2]string{r.URN.Type(), r.URN.Name()}] = 1
	}
	for n, r := range had.records {
		l.urns[n] = r.URN
	}
	byAddress := map[string]*compose.Node{}
	maps.Copy(byAddress, had.byAddress)
	for _, m := range members {
		byAddress[m.Address] = l.addMember(m)
	}
	linker := compose.NewLinker(slices.Concat(l.nodes, had.nodes))
	for _, m := range members {
		n := l.nodeOf[m]
		for _, address := range m.DependsOn {
			if other := byAddress[address]; other != nil {
				n.After = append(n.After, other)
			}
		}
		l.link(linker, m, n)
		n.Unlink(m.unlinked)
	}
	for _, n := range l.providers {
		if !n.Earlier {
			linker.Link(n, false)
		}
	}
	for _, output := range outputs {
		if _, exported := stored.Outputs[output.Name]; !exported && !output.Value.IsNull() {
			l.exports = append(l.exports, linker.Export(output.Name, output.Value))
		}
	}
	l.nodes = append(l.nodes, usedBy(l.nodes, l.exports)...)
	return l
}

func (l *layout) urnOf(n *compose.Node, token string) urn.URN {
	return urn.New(l.w.Stack.Name, l.w.Stack.Project, l.urns[n.Parent], token, n.Name)
}

// add gives a node a name that is free for its type.
func (l *layout) add(n *compose.Node, token string) *compose.Node {
	stem := [2]string{token, n.Name}
	for l.names[[2]string{token, n.Name}] > 0 {
		l.names[stem]++
		n.Name = stem[1] + "-" + strconv.Itoa(l.names[stem])
	}
	l.names[[2]string{token, n.Name}] = 1
	l.urns[n], l.nodes = l.urnOf(n, token), append(l.nodes, n)
	return n
}

func (l *layout) addMember(m *member) *compose.Node {
	n := &compose.Node{
		Token: m.Token, Name: m.suggestedName(), File: m.fileStem(), Object: m.object, Inputs: m.object.Inputs,
		Parent: l.module(m.Module), Provider: l.provider(m.through), Protect: m.Protect, Retain: m.Retain,
	}
	if m.Chart != nil {
		n.Form = codegen.Chart
	}
	if !m.literal {
		n.Object.Inputs, n.Inputs = m.lean, m.lean.Clone()
		for _, name := range m.placed {
			delete(n.Inputs, name)
		}
	}
	l.nodeOf[m] = l.add(n, m.Token)
	m.urn = l.urns[n]
	return n
}

// module returns the component at a path, or nil for the top of the stack.
func (l *layout) module(names []string) *compose.Node {
	if len(names) == 0 {
		return nil
	}
	key := strings.Join(names, "\x00")
	if l.modules[key] == nil {
		kind := codegen.Identifier(names[len(names)-1])
		n := &compose.Node{
			Form: codegen.Module, Token: "adopted:module:" + strings.ToUpper(kind[:1]) + kind[1:],
			Name: cleanName(strings.Join(names, "-")), File: moduleStem(names), Parent: l.module(names[:len(names)-1]),
		}
		if l.modules[key] = l.earlier.byURN[l.urnOf(n, n.Token)]; l.modules[key] == nil {
			l.modules[key] = l.add(n, n.Token)
		}
	}
	return l.modules[key]
}

func (l *layout) provider(p *explicitProvider) *compose.Node {
	if p != nil && l.providers[p] == nil {
		n := &compose.Node{Form: codegen.Provider, Token: p.Package, Name: cleanName(p.Name), File: providersFile, Inputs: p.Settings}
		token := goal.ProviderType + p.Package
		if l.providers[p] = l.earlier.provider(l.urnOf(n, token), p.record); l.providers[p] == nil {
			l.providers[p] = l.add(n, token)
		}
	}
	return l.providers[p]
}

// entry returns the records of the objects and their providers. The trial adds the rest.
func (l *layout) entry() (entry state.Entry) {
	keys, last := map[*compose.Node]state.Key{}, l.stored.LastKey()
	for n, r := range l.earlier.records {
		keys[n] = r.Key
	}
	put := func(n *compose.Node, r state.Record) {
		last++
		r.Key, r.URN, keys[n] = last, l.urns[n], last
		entry.Put = append(entry.Put, &r)
	}
	for _, m := range l.members {
		n := l.nodeOf[m]
		if n.Provider != nil && keys[n.Provider] == 0 {
			put(n.Provider, m.through.record)
		}
		if m.Chart == nil {
			object := n.Object
			object.Outputs, object.Private = secrets.Spread(object.Outputs, object.Inputs), secrets.Spread(object.Private, object.Inputs)
			put(n, state.Record{Kind: goal.Managed, Object: object, Provider: keys[n.Provider], Protect: m.Protect, Retain: m.Retain})
		}
	}
	return entry
}

// suggestedName starts with the names of the member's modules, as those of a component's children should.
func (m *member) suggestedName() string {
	name := m.Name
	if name == "" {
		name = path.Base(m.object.ID)
	}
	prefix, name := cleanName(strings.Join(m.Module, "-")), cleanName(name)
	switch {
	case len(m.Module) == 0 || strings.HasPrefix(name+"-", prefix+"-"):
		return name
	case strings.HasPrefix(name+"-", "this-"): // what Terraform modules call their main resource
		return prefix + strings.TrimPrefix(name, "this")
	}
	return prefix + "-" + name
}

// cleanName makes a name of any text that is easy to read and to type.
func cleanName(text string) string {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' }
	name := []rune(strings.Join(strings.FieldsFunc(text, separates), "-"))
	return cmp.Or(string(name[:min(len(name), longestName)]), "unnamed")
}

func moduleStem(names []string) string { return "module-" + names[0] }

func (m *member) fileStem() string {
	token, _ := schema.ParseToken(m.Token)
	api, _, _ := strings.Cut(token.Module, "/")
	switch {
	case len(m.Module) > 0:
		return moduleStem(m.Module)
	case m.File != "":
		return m.File
	case m.Chart != nil:
		return "charts"
	case token.Package == schema.Google:
		return api
	case token.Package == schema.Kubernetes:
		group, _, _ := strings.Cut(api, ".")
		return "kubernetes-" + group
	}
	return path.Base(token.Module)
}

// link turns what a member's inputs say of other nodes into references.
func (l *layout) link(linker *compose.Linker, m *member, n *compose.Node) {
	if m.Chart != nil {
		all := slices.Concat(l.nodes, l.earlier.nodes)
		i := slices.IndexFunc(all, func(other *compose.Node) bool {
			return other.Token == namespaceToken && other.Object.ID == n.Inputs["namespace"].Text() && other.Provider == n.Provider
		})
		if i >= 0 {
			n.Link(value.Keys("namespace"), compose.Piece{Node: all[i], Output: value.Keys("$name")})
		}
	}
	entry := l.w.Packages.Registry.Find(m.pkg())
	knowsNames := entry != nil && entry.References != nil
	if knowsNames && m.Chart == nil {
		for _, reference := range entry.References(n.Object) {
			other, input := linker.ByIdentity(reference.Identity), n.Inputs.At(reference.Path)
			if other != nil && other != n && !input.IsSecret() && n.Links[reference.Path.String()] == nil {
				n.Link(reference.Path, compose.Piece{Node: other, Output: reference.Output})
			}
		}
	}
	linker.Link(n, !knowsNames)
}

const namespaceToken = "kubernetes:core/v1:Namespace"
