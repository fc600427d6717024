package codegen

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// An alias is a second, shorter name. It is chosen over the whole API after all other names, so
// it takes none of theirs, and it is recorded as they are, so it outlasts a newer description.

// Names up to these lengths need no alias.
const (
	longestPlainType     = 24
	longestPlainConstant = 32
)

// longestWhole is the length past which a name may be cut at any word, for want of a better place.
const longestWhole = 40

// protoPackage matches the start of GoogleCloudRunV2RevisionTemplate.
var protoPackage = regexp.MustCompile(`^(Google[A-Za-z0-9]*?V\d+(?:p\d+)?(?:(?:alpha|beta|main|[A-Z]lpha|Beta|b)\d*)?)[A-Z]`)

func aliasKey(nameKey string) string { return kindAlias + "/" + nameKey }

// short returns the alias of a key if it has one, or else its name.
func (n *namer) short(nameKey string) string {
	if n.all[aliasKey(nameKey)] != "" {
		return n.of(aliasKey(nameKey))
	}
	return n.of(nameKey)
}

// peekShort is short for a name that may never be written.
func (n *namer) peekShort(nameKey string) string {
	return cmp.Or(n.all[aliasKey(nameKey)], n.all[nameKey])
}

// wish lists the aliases that would suit a name, best first.
type wish struct {
	key        string
	candidates []string
	// needed is false for a name that is short enough. It still makes its candidates ambiguous.
	needed bool
}

// assignAliases needs the whole API, since only that shows what is ambiguous.
func (n *namer) assignAliases(u *unit) {
	objects := slices.Sorted(maps.Keys(u.objects))
	n.grantAliases(n.objectWishes(u, objects), "Args", "List")
	for _, name := range objects {
		if stem := n.all[aliasKey(key(kindObject, name))]; stem != "" {
			n.take(aliasKey(key(kindArgs, name)), stem+"Args")
			n.take(aliasKey(key(kindList, name)), stem+"List")
		}
	}
	all := assignment{namer: n, unit: u, objects: objects, resources: slices.Sorted(maps.Keys(u.resources)), owner: map[string]string{}}
	all.findOwners(nil)
	enums := all.enums()
	n.grantAliases(n.enumWishes(enums))
	n.grantAliases(n.constantWishes(enums))
}

// grantAliases gives each name its first candidate that no other could have, and that is free with each of the suffixes too.
func (n *namer) grantAliases(wishes []wish, suffixes ...string) {
	wanted := map[string]int{}
	for _, w := range wishes {
		for _, candidate := range slices.Compact(slices.Sorted(slices.Values(w.candidates))) {
			wanted[candidate]++
		}
	}
	for _, w := range wishes {
		for _, candidate := range w.candidates {
			isTaken := slices.ContainsFunc(suffixes, func(suffix string) bool { return n.taken[candidate+suffix] })
			isBetter := len(candidate) < len(n.all[w.key]) && exported(candidate) == candidate
			if w.needed && isBetter && wanted[candidate] == 1 && !isTaken {
				n.take(aliasKey(w.key), candidate)
			}
		}
	}
}

// objectWishes drops the protocol's package from a name, and the names of the objects around it.
func (n *namer) objectWishes(u *unit, objects []string) (wishes []wish) {
	isResource, keepsRoot := map[string]bool{}, false
	for _, r := range u.resources {
		isResource[r.Object] = true
		// The types of a hosted provider or of a group of CRDs have little in common, and more may come.
		keepsRoot = keepsRoot || r.REST == nil
	}
	parents, isBare := u.parents(objects), map[string]bool{}
	for _, name := range objects {
		isBare[withoutPackage(exported(name))] = true
	}
	for _, name := range objects {
		if isResource[name] {
			continue
		}
		full := exported(name)
		bare := withoutPackage(full)
		var tails []string
		root := ""
		for outer := parents[name]; outer != ""; outer = parents[outer] {
			root = exported(outer)
			tails = append(tails, strings.TrimPrefix(full, root))
		}
		w := wish{key: key(kindObject, name), needed: bare != full || len(full) > longestPlainType}
		for _, tail := range tails {
			if keepsRoot {
				tail = root + tail
			}
			if hasSeveralWords(tail) && (len(bare) > longestPlainType || bare == full) {
				w.candidates = append(w.candidates, tail)
			}
		}
		if !keepsRoot && len(bare) > longestWhole {
			w.candidates = append(w.candidates, lastWords(bare)...)
		}
		// RevisionTemplate is that type's own name, and only the end of WorkerPoolRevisionTemplate.
		w.candidates = append(slices.DeleteFunc(w.candidates, func(end string) bool { return isBare[end] }), bare)
		wishes = append(wishes, w)
	}
	return wishes
}

// lastWords returns a name's last three words, its last four, and so on.
func lastWords(name string) (ends []string) {
	const fewest = 3
	for i := len(name) - 2; i > 0; i-- {
		if unicode.IsUpper(rune(name[i])) && unicode.IsLower(rune(name[i+1])) {
			ends = append(ends, name[i:])
		}
	}
	return ends[min(fewest-1, len(ends)):]
}

// hasSeveralWords is false for a name such as Type or Policy, which says too little alone.
func hasSeveralWords(name string) bool { return strings.ContainsFunc(name[1:], unicode.IsUpper) }

func withoutPackage(name string) string {
	if match := protoPackage.FindStringSubmatch(name); match != nil {
		return strings.TrimPrefix(name, match[1])
	}
	return name
}

// parents gives, for each object that is named after one that holds it, that one: BucketLifecycle for BucketLifecycleRule.
func (u *unit) parents(objects []string) map[string]string {
	parents := map[string]string{}
	for _, outer := range objects {
		for _, f := range u.objects[outer].Fields {
			dir, inner := splitID(f.Type.Innermost().Ref)
			if dir != u.dir() || len(outer) <= len(parents[inner]) {
				continue
			}
			if rest, ok := strings.CutPrefix(exported(inner), exported(outer)); ok && rest != "" && unicode.IsUpper(rune(rest[0])) {
				parents[inner] = outer
			}
		}
	}
	return parents
}

// enumWishes names an enum after its field alone, or else after that and the short name of its holder.
func (n *namer) enumWishes(enums []enum) (wishes []wish) {
	for _, e := range enums {
		holder := cmp.Or(n.all[aliasKey(key(kindObject, e.holder))], withoutPackage(exported(e.holder)))
		field := exported(e.field)
		candidates := []string{field, overlapped(holder, field)}
		if !hasSeveralWords(field) {
			candidates = candidates[1:]
		}
		wishes = append(wishes, wish{e.key, candidates, len(n.all[e.key]) > longestPlainType})
	}
	return wishes
}

// constantWishes names a constant after the short name of its enum. If one constant needs an alias, its siblings do.
func (n *namer) constantWishes(enums []enum) (wishes []wish) {
	for _, e := range enums {
		isLong := func(value string) bool { return len(n.all[key(e.key, value)]) > longestPlainConstant }
		needed := n.all[aliasKey(e.key)] != "" || slices.ContainsFunc(e.values, isLong)
		for _, value := range slices.Compact(slices.Sorted(slices.Values(e.values))) {
			wishes = append(wishes, wish{key(e.key, value), []string{overlapped(n.peekShort(e.key), constantSuffix(value))}, needed})
		}
	}
	return wishes
}

// overlapped joins two names, and says once the words that end one and start the other:
// ServiceIngress and IngressTrafficAll give ServiceIngressTrafficAll.
func overlapped(first, second string) string {
	for end := len(second) - 1; end > 0; end-- {
		if unicode.IsUpper(rune(second[end])) && unicode.IsLower(rune(second[end-1])) && strings.HasSuffix(first, second[:end]) {
			return first + second[end:]
		}
	}
	return first + second
}

// declared returns the name of a type or constant that the file declares, and notes its alias for writeAliases.
func (f *file) declared(nameKey string, aliases *[]string) string {
	name := f.names.of(nameKey)
	if alias := f.names.short(nameKey); alias != name {
		*aliases = append(*aliases, alias+" = "+name+"\n")
	}
	return name
}

func (f *file) writeAliases() {
	if len(f.typeAliases) > 0 {
		f.printf("// Short names for the types above.\ntype (\n%s)\n\n", strings.Join(f.typeAliases, ""))
	}
	if len(f.constantAliases) > 0 {
		f.printf("// Short names for the constants above.\nconst (\n%s)\n", strings.Join(f.constantAliases, ""))
	}
}
