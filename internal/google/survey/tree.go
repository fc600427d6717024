package survey

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// node is a type, in the one version that it is surveyed in.
type node struct {
	api      *schema.API
	resource *schema.Resource
	rules    *quirks.Survey
	listing  quirks.Listing
	self     resname.Template
	skipped  bool

	parent   *node // nil for a type that lies directly in the project
	children []*node
	// grants is the IamMember type of its objects, if they have one and it is asked for.
	grants *node
	// wanted is set if its objects are asked for. It is also listed if it is needed: as a parent, or as a maker of others.
	wanted, needed, isMaker bool
}

func (n *node) token() string { return n.api.Token(n.resource.Name) }

// key is what rules call the type: compute:Network.
func (n *node) key() string { return n.api.Name + ":" + n.resource.Name }

func (n *node) service() string { return resname.Service(n.api.Host(), n.api.Name) }

// shapeOf returns a template without the names of its variables, which is the same in every version of a type.
func shapeOf(t resname.Template) string {
	segments := make([]string, len(t))
	for i, part := range t {
		segments[i] = part.Literal
		if part.Var != "" {
			segments[i] = "*"
		}
	}
	if hasOpenRoot(t) {
		segments[0] = "projects"
	}
	return strings.Join(segments, "/")
}

// hasOpenRoot reports whether a name starts with any kind of container, as {v3Id}/{v3Id1}/services does.
func hasOpenRoot(t resname.Template) bool { return len(t) > 2 && t[0].Var != "" && t[1].Var != "" }

var versionName = regexp.MustCompile(`^v?(\d*)(?:p\d+)?(alpha|beta|preview)?`)

const alphaStage = 2

// rank returns how far a version is from release, and its number.
func rank(version string) (stage, number int) {
	parts := versionName.FindStringSubmatch(version)
	number, _ = strconv.Atoi(parts[1])
	return map[string]int{"beta": 1, "alpha": alphaStage, "preview": alphaStage}[parts[2]], number
}

// versionsByAPI returns the catalog's versions of each API, best first. An alpha version
// answers only the projects on its list, so it counts only where there is no other.
func versionsByAPI() map[string][]catalog.Entry {
	byAPI := map[string][]catalog.Entry{}
	for _, entry := range catalog.Entries() {
		if entry.Package == schema.Google && len(entry.Types) > 0 {
			byAPI[entry.Name] = append(byAPI[entry.Name], entry)
		}
	}
	for name, versions := range byAPI {
		slices.SortFunc(versions, func(a, b catalog.Entry) int {
			aStage, aNumber := rank(a.Version)
			bStage, bNumber := rank(b.Version)
			return cmp.Or(aStage-bStage, bNumber-aNumber, strings.Compare(b.Version, a.Version))
		})
		if best, _ := rank(versions[0].Version); best < alphaStage {
			byAPI[name] = slices.DeleteFunc(versions, func(e catalog.Entry) bool {
				stage, _ := rank(e.Version)
				return stage == alphaStage
			})
		}
	}
	return byAPI
}

// tree holds the types to survey.
type tree struct {
	versions map[string][]catalog.Entry
	wants    func(token string) bool

	rules map[string]*quirks.Survey // by API
	nodes []*node
	byKey map[string]*node
}

// plant returns the types that must be listed directly in a project, with their descendants.
func plant(rulesOf func(string) (quirks.Survey, error), wants func(string) bool) ([]*node, error) {
	t := &tree{versions: versionsByAPI(), wants: wants, rules: map[string]*quirks.Survey{}, byKey: map[string]*node{}}
	names := slices.Sorted(maps.Keys(t.versions))
	for _, name := range names {
		rules, err := rulesOf(name)
		if err != nil {
			return nil, err
		}
		t.rules[name] = &rules
	}
	for _, name := range t.apisToLoad(names) {
		if err := t.addAPI(name); err != nil {
			return nil, err
		}
	}
	for _, n := range t.nodes {
		if n.listing.Under != "" {
			n.parent = t.byKey[n.listing.Under]
		}
	}
	t.markNeeded()
	var roots []*node
	for _, n := range t.nodes {
		switch {
		case !n.needed:
		case n.parent == nil:
			roots = append(roots, n)
		default:
			n.parent.children = append(n.parent.children, n)
		}
	}
	return roots, nil
}

// apisToLoad returns the APIs that have a wanted type, and those that hold the parents or makers of any of theirs.
func (t *tree) apisToLoad(names []string) []string {
	wanted := map[string]bool{}
	for _, name := range names {
		for _, entry := range t.versions[name] {
			isWanted := func(typeName string) bool { return t.wants(schema.Google + ":" + entry.Module() + ":" + typeName) }
			wanted[name] = wanted[name] || slices.ContainsFunc(entry.Types, isWanted)
		}
	}
	load := maps.Clone(wanted)
	for _, name := range names {
		for _, listing := range t.rules[name].Lists {
			load[apiOf(listing.Under)] = load[apiOf(listing.Under)] || wanted[name]
		}
		for _, rule := range t.rules[name].Makes {
			load[name] = load[name] || slices.ContainsFunc(rule.Types, func(key string) bool { return wanted[apiOf(key)] })
		}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !load[name] })
}

func apiOf(key string) string {
	api, _, _ := strings.Cut(key, ":")
	return api
}

// addAPI takes each type from the best version that has it, and links it to its parent and its grants.
func (t *tree) addAPI(name string) error {
	byShape, grants := map[string]*node{}, map[string][]*node{}
	var added []*node
	for _, entry := range t.versions[name] {
		api, err := catalog.Load(entry.Package, entry.Module())
		if err != nil {
			return err
		}
		for _, typeName := range entry.Types {
			n := t.newNode(api, api.Resources[typeName])
			switch shape := shapeOf(n.self); {
			case n.resource.Lifecycle == schema.IAMMember:
				grants[shape] = append(grants[shape], n)
			case byShape[shape] == nil && (n.skipped || n.canBeListed()):
				byShape[shape], added = n, append(added, n)
				t.byKey[n.key()] = cmp.Or(t.byKey[n.key()], n)
			}
		}
	}
	for _, n := range added {
		for end := len(n.self) - 1; end > 0 && n.parent == nil; end-- {
			n.parent = byShape[shapeOf(n.self[:end])]
		}
		if n.parent != nil && shapeOf(n.parent.self) == "projects/*" {
			n.parent = nil // the project is known to exist, even if it cannot be read
		}
		if members := grants[shapeOf(n.self)]; len(members) > 0 && members[0].wanted && !members[0].skipped {
			n.grants = members[0]
		}
	}
	t.nodes = append(t.nodes, added...)
	return nil
}

func (t *tree) newNode(api *schema.API, resource *schema.Resource) *node {
	n := &node{api: api, resource: resource, rules: t.rules[api.Name]}
	n.listing, n.wanted = n.rules.Lists[resource.Name], t.wants(n.token())
	_, n.self = resname.ParseTemplate(resource.REST.SelfPath).Split()
	n.skipped = slices.ContainsFunc(n.rules.Skip, func(rule quirks.Skip) bool { return slices.Contains(rule.Types, resource.Name) })
	return n
}

// canBeListed is false for a singleton, which is always there, and for a part that its parent's inputs hold.
func (n *node) canBeListed() bool {
	if n.listing.ID != "" {
		return n.listing.Method == "" || n.api.Methods[n.listing.Method] != nil
	}
	if n.resource.REST.Part != nil || n.resource.REST.IsSingleton() {
		return false
	}
	return n.resource.REST.List != "" || n.aggregated() != nil
}

// aggregated returns the method that lists a zonal or regional type in all places, if there is one.
func (n *node) aggregated() *schema.Method {
	if len(n.self) != 6 || n.self[2].Literal != "zones" && n.self[2].Literal != "regions" {
		return nil
	}
	for _, m := range n.api.Methods {
		if strings.HasSuffix(m.Path, "/aggregated/"+n.self[4].Literal) {
			return m
		}
	}
	return nil
}

// isInProject reports whether a walk from the project reaches the type.
func (n *node) isInProject() bool {
	switch {
	case n.skipped:
		return false
	case n.parent != nil:
		return n.parent.isInProject()
	case n.listing.Under != "":
		return false
	}
	return n.listing.Query != nil || n.listing.ID != "" || strings.HasPrefix(shapeOf(n.self), "projects/*/")
}

func (t *tree) markNeeded() {
	need := func(n *node) {
		if !n.isInProject() {
			return
		}
		for ; n != nil; n = n.parent {
			n.needed = true
		}
	}
	for _, n := range t.nodes {
		if n.wanted || n.grants != nil {
			need(n)
		}
	}
	isNeeded := func(key string) bool { return t.byKey[key] != nil && t.byKey[key].needed }
	for _, n := range t.nodes {
		for _, rule := range n.rules.Makes {
			if rule.Owner == n.resource.Name && slices.ContainsFunc(rule.Types, isNeeded) {
				n.isMaker = true
				need(n)
			}
		}
	}
}

// tokensBelow returns the wanted types that go unseen if the type cannot be listed.
func (n *node) tokensBelow() (tokens []string) {
	if n.wanted || n.isMaker {
		tokens = append(tokens, n.token())
	}
	if n.grants != nil {
		tokens = append(tokens, n.grants.token())
	}
	for _, child := range n.children {
		tokens = append(tokens, child.tokensBelow()...)
	}
	return tokens
}
