package codegen

import (
	"cmp"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/schema"
)

// assignment names everything that a package could come to declare.
type assignment struct {
	*namer
	unit               *unit
	resources, objects []string          // sorted
	owner              map[string]string // for the schema of resources, the one that it is named after
}

// assignNames serves the recorded names, then the API's own, then those that we
// derive. Types that can only be looked up come last, and take a name from no other.
func assignNames(u *unit, recorded Names) *namer {
	if u.isHosted() {
		return assignHostedNames(u, recorded)
	}
	managed := assignment{namer: newNamer(recorded), unit: u, owner: map[string]string{}}
	lookups, late := managed, managed
	reached := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(u.resources)) {
		switch r := u.resources[name]; {
		case isLate(r):
			late.resources = append(late.resources, name)
		case r.Lifecycle == schema.ReadOnly, r.Lifecycle == schema.Singleton: // a singleton keeps the names of its lookup
			lookups.resources = append(lookups.resources, name)
		default:
			managed.resources = append(managed.resources, name)
			u.reach(r.Object, r.Args, reached)
		}
	}
	managed.findOwners(nil)
	lookups.findOwners(reached)
	inOlderCode := maps.Clone(reached)
	for _, name := range lookups.resources {
		u.reach(u.resources[name].Object, nil, inOlderCode)
	}
	late.findOwners(inOlderCode)
	for _, name := range slices.Sorted(maps.Keys(u.objects)) {
		switch owner := managed.owner[name]; {
		case owner == "" || reached[name]:
			managed.objects = append(managed.objects, name)
		case isLate(u.resources[owner]):
			late.objects = append(late.objects, name)
		default:
			lookups.objects = append(lookups.objects, name)
		}
	}
	late.grant(late.argsClaims())
	managed.grantAll()
	lookups.grantAll()
	late.grantAll()
	return managed.namer
}

// reach adds to seen an object, and those of the unit that it or the fields lead to.
func (u *unit) reach(object string, fields schema.Fields, seen map[string]bool) {
	if o := u.objects[object]; o != nil && !seen[object] {
		seen[object] = true
		fields = slices.Concat(fields, o.Fields)
	}
	for _, f := range fields {
		if dir, name := splitID(f.Type.Innermost().Ref); name != "" && !seen[name] && dir == u.dir() {
			u.reach(name, nil, seen)
		}
	}
}

func (a assignment) findOwners(except map[string]bool) {
	for _, name := range a.resources {
		object := a.unit.resources[name].Object
		if other := a.owner[object]; !except[object] && (other == "" || name == object || other != object && len(name) < len(other)) {
			a.owner[object] = name
		}
	}
}

func (a assignment) grantAll() {
	a.grant(a.ownClaims())
	a.grant(a.resourceClaims())
	a.grant(a.inputClaims())
	enums := a.enums()
	a.grant(enumClaims(enums))
	a.grant(a.constantClaims(enums))
	a.grant(a.fieldClaims())
	a.grant(a.addressClaims())
}

func (a assignment) ownClaims() (claims []claim) {
	for _, name := range a.resources {
		claims = append(claims, claim{key(kindResource, name), exported(name), "Resource"})
	}
	for _, name := range a.objects {
		if a.owner[name] == "" {
			claims = append(claims, claim{key(kindObject, name), exported(name), "Object"})
		}
	}
	return claims
}

func (a assignment) resourceClaims() (claims []claim) {
	for _, name := range a.resources {
		stem, object := exported(name), a.unit.resources[name].Object
		value := key(kindValue, name)
		if a.owner[object] == name {
			value = key(kindObject, object)
		}
		claims = append(claims,
			claim{value, stem + "Value", "Object"},
			claim{key(kindResourceArgs, name), stem + "Args", "Input"},
			claim{key(kindNew, name), "New" + stem, "Resource"},
			claim{key(kindGet, name), "Get" + stem, "Resource"},
			claim{key(kindLookup, name), "Lookup" + stem, "Resource"})
	}
	return claims
}

func (a assignment) inputClaims() (claims []claim) {
	for _, name := range a.objects {
		stem := a.all[key(kindObject, name)]
		claims = append(claims, claim{key(kindArgs, name), stem + "Args", "Input"}, claim{key(kindList, name), stem + "List", "Input"})
	}
	return claims
}

type enum struct {
	key, want     string
	holder, field string // as the API has them, but a resource stands for its schema
	values        []string
}

func (a assignment) enums() (enums []enum) {
	add := func(kind, holder, stem string, f schema.Field) {
		if values := f.Type.Innermost().Enum; len(values) > 0 {
			enums = append(enums, enum{key(kind, holder, f.Name), exported(stem) + exported(f.Name), stem, f.Name, values})
		}
	}
	for _, name := range a.objects {
		for _, f := range a.unit.objects[name].Fields {
			add(kindEnum, name, cmp.Or(a.owner[name], name), f)
		}
	}
	for _, name := range a.resources {
		for _, f := range a.unit.resources[name].Args {
			if a.unit.ownsEnum(a.unit.resources[name], f) {
				add(kindArgEnum, name, name, f)
			}
		}
	}
	return enums
}

func enumClaims(enums []enum) (claims []claim) {
	for _, e := range enums {
		claims = append(claims, claim{e.key, e.want, "Enum"})
	}
	return claims
}

func (a assignment) constantClaims(enums []enum) (claims []claim) {
	for _, e := range enums {
		for _, value := range slices.Sorted(slices.Values(e.values)) {
			claims = append(claims, claim{key(e.key, value), a.all[e.key] + constantSuffix(value), "Value"})
		}
	}
	return claims
}

// fieldClaims puts a resource's arguments in the scope of its object, since its struct has both.
func (a assignment) fieldClaims() []claim {
	var ordinary, odd []claim
	add := func(object string, fields schema.Fields) {
		for _, f := range fields {
			if c := (claim{key(kindField, object, f.Name), a.fieldName(f.Name), "Field"}); a.isOrdinary(f.Name) {
				ordinary = append(ordinary, c)
			} else {
				odd = append(odd, c)
			}
		}
	}
	for _, name := range a.objects {
		add(name, a.unit.objects[name].Fields)
	}
	for _, name := range a.resources {
		add(a.unit.resources[name].Object, a.unit.resources[name].Args)
	}
	return append(ordinary, odd...)
}
