package cloud

import (
	"cmp"
	"encoding/base64"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

func (c *call) get() (tree.Object, error) {
	o, err := c.find(c.name)
	if err != nil {
		return nil, err
	}
	return c.present(c.API, c.Kind, o), nil
}

// page collects one page of a list. Its token is the last key shown, so changes
// between pages neither repeat nor hide what stays.
type page struct {
	size   int
	after  string
	filter filter
	keys   []string
	items  []any
	more   bool
}

func (c *call) newPage() (*page, error) {
	p := &page{size: cmp.Or(c.API.Rules.PageSize, 100)}
	if c.Method.Query.Find("pageToken") == nil {
		p.size = 1 << 30
	}
	asked, _ := strconv.Atoi(cmp.Or(c.Query.Get("maxResults"), c.Query.Get("pageSize")))
	if asked < 0 {
		return nil, wire.Invalid("pageSize", asked, "Must not be negative.")
	}
	p.size = min(p.size, cmp.Or(asked, p.size))
	token := c.Query.Get("pageToken")
	last, err := base64.RawURLEncoding.DecodeString(token)
	if p.after = string(last); err != nil || token != "" && !strings.Contains(p.after, c.API.Name+"/") {
		return nil, wire.Invalid("pageToken", token, "Supplied restart token is invalid.")
	}
	if order := c.Query.Get("orderBy"); order != "" && order != "name" {
		return nil, wire.Unimplemented("ordering by " + order)
	}
	p.filter, err = parseFilter(c.Query.Get("filter"))
	return p, err
}

// offer adds an item if it passes the filter, and reports whether more are wanted.
func (p *page) offer(key string, item tree.Object) bool {
	if !p.filter(item) {
		return true
	}
	if p.more = len(p.items) == p.size; p.more {
		return false
	}
	p.keys, p.items = append(p.keys, key), append(p.items, item)
	return true
}

func (c *call) pageReply(p *page, field string, items any) tree.Object {
	reply := tree.Object{"selfLink": wire.LinkMark + c.name, "id": c.name, field: items}
	if p.more {
		reply["nextPageToken"] = base64.RawURLEncoding.EncodeToString([]byte(p.keys[len(p.keys)-1]))
	}
	return c.API.Codec.Render(c.Response, reply)
}

// itemsField finds the field of a list's reply that holds the items.
func (c *call) itemsField() (found *schema.Field) {
	fields := c.API.Codec.Fields(c.Response)
	for i, f := range fields {
		if f.Type.Kind != schema.List || f.Type.Elem == nil || f.Type.Elem.Kind != schema.Struct {
			continue
		}
		if found == nil || f.Name == "items" || f.Name == c.Word() || c.Kind != nil && f.Type.Elem.Ref == c.Kind.Object {
			found = &fields[i]
		}
	}
	return found
}

func (c *call) list() (tree.Object, error) {
	field := c.itemsField()
	if field == nil {
		return nil, c.unimplemented()
	}
	if f := c.Method.Query.Find("project"); f != nil && f.Flags.Has(schema.Required) && c.Query.Get("project") == "" {
		return nil, wire.Missing("project")
	}
	if err := c.checkParents(c.name); err != nil {
		return nil, err
	}
	p, err := c.newPage()
	if err != nil {
		return nil, err
	}
	for o := range c.members(p.after) {
		if c.inQueryScope(o) && !p.offer(o.key(), c.present(c.API, c.Kind, o)) {
			break
		}
	}
	return c.pageReply(p, field.Name, p.items), nil
}

// members yields, in order, the resources in the collection that is being listed.
func (c *call) members(after string) iter.Seq[*object] {
	prefix, _, _ := strings.Cut(c.name+"/", "/-/")
	nested := len(c.Template) < len(c.Kind.Get.Template) && c.Word() == c.Kind.Word
	if !nested {
		prefix = ""
	}
	keys := c.store.Members(keyOf(c.API.Name, c.Kind.Word), keyOf(c.API.Name, prefix), after)
	if fixtures := c.listedFixtures(c.name); len(fixtures) > 0 {
		all := slices.Collect(keys)
		for _, name := range fixtures {
			all = append(all, keyOf(c.API.Name, name))
		}
		slices.Sort(all)
		keys = slices.Values(slices.Compact(all))
	}
	return func(yield func(*object) bool) {
		for key := range keys {
			o := read[object](c.tx, key)
			if o == nil {
				o = c.fixture(c.API, c.Kind, nameOf(key))
			}
			if o != nil && key > after && c.inCollection(o) && !yield(o) {
				return
			}
		}
	}
}

func (c *call) inCollection(o *object) bool {
	have, want := strings.Split(o.Name, "/"), strings.Split(c.name, "/")
	if c.Word() != c.Kind.Word { // as in …/things/list
		want = want[:len(want)-1]
	}
	return o.Home == c.name || len(have) == len(c.Kind.Get.Template) && len(have) > len(want) &&
		slices.EqualFunc(have[:len(want)], want, func(h, w string) bool { return h == w || w == "-" })
}

// inQueryScope applies the parameters that stand in for a parent, or pick by field.
func (c *call) inQueryScope(o *object) bool {
	if project := c.Query.Get("project"); project != "" && ProjectNumber(project) != ProjectNumber(o.Project) {
		return false
	}
	for parameter, field := range map[string]string{"parent": "parent", "parentId": "parent", "name": "name", "type": "type"} {
		want, have := c.Query.Get(parameter), o.Body[field]
		if want != "" && have != nil && withProject(want, ProjectNumber) != withProject(tree.Text(have), ProjectNumber) {
			return false
		}
	}
	return strings.HasPrefix(lastSegment(o.Name), c.Query.Get("prefix"))
}

// aggregatedList lists a collection across a project's zones and regions.
func (c *call) aggregatedList() (tree.Object, error) {
	scopes := c.API.Codec.Fields(c.Response).Find("items")
	if scopes == nil || scopes.Type.Kind != schema.Map {
		return nil, c.unimplemented()
	}
	var field string
	for _, f := range c.API.Codec.Fields(scopes.Type.Elem.Ref) {
		if f.Type.Kind == schema.List && f.Type.Elem.Ref == c.Kind.Object {
			field = f.Name
		}
	}
	if field == "" || c.Kind.Resource == nil {
		return nil, c.unimplemented()
	}
	p, err := c.newPage()
	if err != nil {
		return nil, err
	}
	project := keyOf(c.API.Name, "projects/"+route.Segment(projectOf(c.name))+"/")
	for key := range c.store.Members(keyOf(c.API.Name, c.Kind.Word), project, p.after) {
		if !p.offer(key, c.present(c.API, c.Kind, read[object](c.tx, key))) {
			break
		}
	}
	items := tree.Object{}
	for i, key := range p.keys {
		steps := []string{scopeOf(key), field}
		list, _ := tree.At(items, steps).([]any)
		tree.SetAt(items, steps, append(list, p.items[i]))
	}
	return c.pageReply(p, "items", items), nil
}
