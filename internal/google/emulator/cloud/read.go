package cloud

import (
	"iter"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// reader serves get and the lists.
type reader struct {
	tx     *tx
	req    *request
	finder *finder
}

func (rd *reader) get() (tree.Object, error) {
	o, err := rd.finder.find(rd.req.name)
	if err != nil {
		return nil, err
	}
	return rd.tx.present(rd.req.API, rd.req.Kind, o), nil
}

func (rd *reader) list() (tree.Object, error) {
	field := rd.req.itemsField()
	if field == nil {
		return nil, rd.req.unimplemented()
	}
	if f := rd.req.Method.Query.Find("project"); f != nil && f.Flags.Has(schema.Required) && rd.req.Query.Get("project") == "" {
		return nil, wire.Missing("project")
	}
	if err := rd.finder.checkParents(rd.req.name); err != nil {
		return nil, err
	}
	p, err := newPage(rd.req)
	if err != nil {
		return nil, err
	}
	for o := range rd.members(p.after) {
		if rd.inQueryScope(o) && !p.offer(o.key(), rd.tx.present(rd.req.API, rd.req.Kind, o)) {
			break
		}
	}
	return p.reply(rd.req, field.Name, p.items), nil
}

// members yields, in order, the resources in the collection that is being listed.
func (rd *reader) members(after string) iter.Seq[*object] {
	prefix, _, _ := strings.Cut(rd.req.name+"/", "/-/")
	nested := len(rd.req.Template) < len(rd.req.Kind.Get.Template) && rd.req.Word() == rd.req.Kind.Word
	if !nested {
		prefix = ""
	}
	keys := rd.tx.store.Members(keyOf(rd.req.API.Name, rd.req.Kind.Word), keyOf(rd.req.API.Name, prefix), after)
	if fixtures := rd.listedFixtures(rd.req.name); len(fixtures) > 0 {
		all := slices.Collect(keys)
		for _, name := range fixtures {
			all = append(all, keyOf(rd.req.API.Name, name))
		}
		slices.Sort(all)
		keys = slices.Values(slices.Compact(all))
	}
	return func(yield func(*object) bool) {
		for key := range keys {
			o := read[object](rd.tx, key)
			if o == nil {
				o = rd.tx.fixture(rd.req.API, rd.req.Kind, nameOf(key))
			}
			if o != nil && key > after && rd.inCollection(o) && !yield(o) {
				return
			}
		}
	}
}

func (rd *reader) inCollection(o *object) bool {
	have, want := strings.Split(o.Name, "/"), strings.Split(rd.req.name, "/")
	if rd.req.Word() != rd.req.Kind.Word { // as in …/things/list
		want = want[:len(want)-1]
	}
	return o.Home == rd.req.name || len(have) == len(rd.req.Kind.Get.Template) && len(have) > len(want) &&
		slices.EqualFunc(have[:len(want)], want, func(h, w string) bool { return h == w || w == "-" })
}

// inQueryScope applies the parameters that stand in for a parent, or pick by field.
func (rd *reader) inQueryScope(o *object) bool {
	if project := rd.req.Query.Get("project"); project != "" && ProjectNumber(project) != ProjectNumber(o.Project) {
		return false
	}
	for parameter, field := range map[string]string{"parent": "parent", "parentId": "parent", "name": "name", "type": "type"} {
		want, have := rd.req.Query.Get(parameter), o.Body[field]
		if want != "" && have != nil && withProject(want, ProjectNumber) != withProject(tree.Text(have), ProjectNumber) {
			return false
		}
	}
	return strings.HasPrefix(lastSegment(o.Name), rd.req.Query.Get("prefix"))
}

// aggregatedList lists a collection across a project's zones and regions.
func (rd *reader) aggregatedList() (tree.Object, error) {
	scopes := rd.req.API.Codec.Fields(rd.req.Response).Find("items")
	if scopes == nil || scopes.Type.Kind != schema.Map {
		return nil, rd.req.unimplemented()
	}
	var field string
	for _, f := range rd.req.API.Codec.Fields(scopes.Type.Elem.Ref) {
		if f.Type.Kind == schema.List && f.Type.Elem.Ref == rd.req.Kind.Object {
			field = f.Name
		}
	}
	if field == "" || rd.req.Kind.Resource == nil {
		return nil, rd.req.unimplemented()
	}
	p, err := newPage(rd.req)
	if err != nil {
		return nil, err
	}
	project := keyOf(rd.req.API.Name, "projects/"+route.Segment(projectOf(rd.req.name))+"/")
	for key := range rd.tx.store.Members(keyOf(rd.req.API.Name, rd.req.Kind.Word), project, p.after) {
		if !p.offer(key, rd.tx.present(rd.req.API, rd.req.Kind, read[object](rd.tx, key))) {
			break
		}
	}
	items := tree.Object{}
	for i, key := range p.keys {
		steps := []string{scopeOf(key), field}
		list, _ := tree.At(items, steps).([]any)
		tree.SetAt(items, steps, append(list, p.items[i]))
	}
	return p.reply(rd.req, "items", items), nil
}

// listedFixtures returns the fixtures that a list of a collection shows.
func (rd *reader) listedFixtures(collection string) (names []string) {
	for _, f := range rd.req.Kind.Rules.Fixtures {
		for _, member := range membersOf(rd.req.API, f.Each) {
			for _, id := range f.List {
				names = append(names, collection+"/"+strings.ReplaceAll(id, "{each}", member))
			}
		}
	}
	return names
}

func (rd *reader) getFromFamily() (tree.Object, error) {
	o := rd.tx.newestOfFamily(rd.req.API, rd.req.Kind, rd.req.name)
	if o == nil {
		return nil, wire.NotFound(rd.req.name)
	}
	return rd.tx.present(rd.req.API, rd.req.Kind, o), nil
}
