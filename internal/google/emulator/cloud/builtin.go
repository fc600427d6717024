package cloud

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/store"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// fixture returns a resource that exists without being stored, or nil.
func (t *tx) fixture(api *route.API, kind *route.Kind, name string) *object {
	for _, f := range kind.Rules.Fixtures {
		if api.Codec.Matches(api.Rules.WithSets(f.Match), name) {
			o := newObject(api, kind, name, tree.Object{})
			o.UID = ProjectNumber(name)
			s := t.scope(o)
			s.assign(f.Body, overwrite)
			for _, born := range []string{"creationTimestamp", "createTime"} {
				o.Body[born] = "2020-01-01T00:00:00.000Z"
			}
			s.stamp(api, kind)
			return o
		}
	}
	return nil
}

func membersOf(api *route.API, set string) []string {
	if set == "" {
		return []string{""}
	}
	return api.Rules.Sets[set]
}

// seed gives a project what it starts with, the first time that an API meets it.
func (t *tx) seed(api *route.API, project string) {
	key := "#seeded/" + keyOf(api.Name, project)
	if len(api.Rules.Seeds) == 0 || project == "" || t.store.Get(key) != nil {
		return
	}
	write(t, store.Record{Key: key}, true)
	root := &object{Name: "projects/" + project, Project: project, Body: tree.Object{}}
	for _, rule := range api.Rules.Seeds {
		for _, o := range t.spawnAll(api, root, rule) {
			o.Seeded = true
			t.spawn(api, api.KindOf(o.Name), o)
			t.save(o)
		}
	}
}

// spawn stores what the service makes along with a new resource.
func (t *tx) spawn(api *route.API, kind *route.Kind, owner *object) {
	for _, rule := range kind.Rules.Spawns {
		if !holds(api, rule.When, rule.Unless, owner.Body) {
			continue
		}
		var links []any
		for _, o := range t.spawnAll(api, owner, rule) {
			if t.store.Get(o.key()) == nil {
				o.Owner, o.Free = owner.key(), rule.Free
				t.save(o)
				links = append(links, o.link())
				t.showInOwner(owner, o, rule)
			}
		}
		if rule.Into != "" {
			owner.Body[rule.Into] = links
		}
	}
}

// share copies to a resource's owner the fields that the two have in common.
func (t *tx) share(o *object) {
	owner := read[object](t, o.Owner)
	if owner == nil || o.Free {
		return
	}
	api, err := t.apis.Load(owner.API + "/" + owner.Version)
	if err != nil {
		t.fail(err)
		return
	}
	for _, rule := range api.Rules.Kinds[owner.Word].Spawns {
		if rule.Back != nil {
			t.showInOwner(owner, o, rule)
			t.save(owner)
		}
		for _, field := range rule.Shares {
			tree.Set(owner.Body, field, o.Body[field])
			t.save(owner)
		}
	}
}

func (t *tx) spawnAll(api *route.API, owner *object, rule rules.Spawn) (made []*object) {
	s := t.scope(owner)
	s.extra["asked"] = owner.asked
	for i, member := range spawnMembers(api, owner, rule) {
		s.extra["each"], s.extra["index"] = member, strconv.Itoa(i)
		name := s.text(rule.Name)
		if name == "" && rule.From != "" {
			t.fail(wire.Missing(fmt.Sprintf("resource.%s[%d].name", rule.From, i)))
		}
		kind := api.KindOf(name)
		if kind == nil {
			continue // this version has no such collection
		}
		body, _ := s.expand(rule.Body).(tree.Object)
		if element, ok := member.(tree.Object); ok {
			tree.Merge(body, element)
		}
		o := newObject(api, kind, name, body)
		if err := t.applyRules(api, kind, o); err != nil {
			t.fail(fmt.Errorf("the rules make an invalid %s: %w", name, err))
		}
		made = append(made, o)
	}
	return made
}

func spawnMembers(api *route.API, owner *object, rule rules.Spawn) (members []any) {
	if rule.From != "" {
		members, _ = tree.Get(owner.Body, rule.From).([]any)
		entries, _ := tree.Get(owner.Body, rule.From).(tree.Object)
		for _, key := range tree.Keys(entries) {
			entry, _ := tree.CloneValue(entries[key]).(tree.Object)
			tree.Merge(entry, tree.Object{"key": key})
			members = append(members, entry)
		}
		return members
	}
	for _, member := range membersOf(api, rule.Each) {
		members = append(members, member)
	}
	return members
}

// newestOfFamily returns the image that …/images/family/F stands for, or nil.
func (t *tx) newestOfFamily(api *route.API, kind *route.Kind, name string) (newest *object) {
	collection, family, _ := strings.Cut(name, "/family/")
	for key := range t.store.Members(keyOf(api.Name, kind.Word), keyOf(api.Name, collection)+"/", "") {
		o := read[object](t, key)
		if o.Body["family"] != family {
			continue
		}
		if newest == nil || tree.Text(o.Body["creationTimestamp"]) >= tree.Text(newest.Body["creationTimestamp"]) {
			newest = o
		}
	}
	if newest == nil {
		newest = t.fixture(api, kind, collection+"/"+family+"-v20260101")
		if newest != nil {
			newest.Body["family"] = family
		}
	}
	return newest
}
