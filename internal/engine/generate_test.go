package engine_test

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// spec is one resource of a random program. It refers to others by ID, and a
// reference counts only while the other comes earlier, so that moving a resource
// turns dependencies around. The pools are small, to make names collide.
type spec struct {
	ID                                    int
	Name, Alias, Fixed                    string
	Size, Shape                           int
	Ref, Base, Pin, Note, After, NameFrom int
	Literal                               bool // Ref is written out, with no dependency
	Grouped, Explicit, Secret             bool
	Parent                                int
	Protect, Retain, DeleteFirst, Import  bool
	IgnoreSize, ReplaceOnSize             bool
	Vault, Disposable                     bool
}

// source is a random program.
type source struct {
	Specs []spec
	Zone  string // of the explicit provider
}

// round is an edit of the program and a run of it, with whatever goes wrong.
type round struct {
	Source     source
	Mode       plan.Mode
	Selection  plan.Selection
	TrustState bool
	Quick      bool
	Streamed   bool
	Parallel   int
	// Drift and Vanish pick an object to edit and to delete by hand beforehand.
	Drift, Vanish int
	// Miss picks an object that one read does not find, and Hide one that none does.
	Miss, Hide int
	// Elsewhere has the environment name another zone, once the stack has been applied.
	Elsewhere bool
	Unsettled int      // how many recoveries fail
	Allow     []string // consent to the loss of data
	Faults    []fault
	DiskLeft  int
	Crash     int // picks the moment that the next round starts from; 0 is the end
}

var (
	logicalNames = []string{"a", "b", "c", "d", "e", "f"}
	fixedNames   = []string{"", "", "x", "y", "z"}
)

// evenly draws from 0 to n-1. Rapid's own ranges favour their low end, which would
// leave most programs without a single reference.
func evenly(t *rapid.T, label string, n int) int {
	pick := 0
	for range 6 {
		if pick *= 2; rapid.Bool().Draw(t, label) {
			pick++
		}
	}
	return pick % n
}

func rarely(t *rapid.T, label string, oneIn int) bool { return evenly(t, label, oneIn) == oneIn-1 }

// tweak changes one aspect of a resource.
func tweak(t *rapid.T, s *spec) {
	links := []*int{&s.Ref, &s.Ref, &s.Base, &s.Pin, &s.Note, &s.After, &s.NameFrom, &s.Parent}
	flags := []*bool{&s.Literal, &s.Grouped, &s.Explicit, &s.Secret, &s.Protect, &s.Retain, &s.DeleteFirst,
		&s.Import, &s.IgnoreSize, &s.ReplaceOnSize,
		&s.Vault, &s.Disposable}
	switch evenly(t, "aspect", 9) {
	case 0:
		s.Size++
	case 1:
		s.Shape++
	case 2:
		s.Fixed = fixedNames[evenly(t, "fixed", len(fixedNames))]
	case 3, 4:
		flag := flags[evenly(t, "flag", len(flags))]
		*flag = !*flag
	default:
		*links[evenly(t, "link", len(links))] = []int{0, 1, 1, 2, 2, 3, 4}[evenly(t, "to", 7)]
	}
}

func (src *source) edit(t *rapid.T, add bool) {
	free := slices.DeleteFunc(slices.Clone(logicalNames), func(name string) bool {
		return slices.ContainsFunc(src.Specs, func(s spec) bool { return s.Name == name })
	})
	kind := evenly(t, "edit", 11)
	if len(src.Specs) == 0 || (add || kind == 0) && len(free) > 1 {
		id := 1
		for slices.ContainsFunc(src.Specs, func(s spec) bool { return s.ID == id }) {
			id++
		}
		s := spec{ID: id, Name: rapid.SampledFrom(free).Draw(t, "name"), Fixed: fixedNames[evenly(t, "fixed", len(fixedNames))]}
		s.Vault = rarely(t, "vault", 3)
		for range rapid.IntRange(1, 5).Draw(t, "tweaks") {
			tweak(t, &s)
		}
		src.Specs = append(src.Specs, s)
		return
	}
	i := evenly(t, "which", len(src.Specs))
	switch s := &src.Specs[i]; kind {
	case 1:
		src.Specs = slices.Delete(src.Specs, i, i+1)
	case 2:
		s.Alias = ""
		if rapid.Bool().Draw(t, "alias") {
			s.Alias = s.Name
		}
		s.Name = rapid.SampledFrom(free).Draw(t, "name")
	case 3:
		src.Specs[0], src.Specs[i] = src.Specs[i], src.Specs[0]
	case 4:
		src.Specs[0].Fixed, s.Fixed = s.Fixed, src.Specs[0].Fixed
	case 5:
		src.Zone = rapid.SampledFrom([]string{"a", "b"}).Draw(t, "zone")
	default:
		tweak(t, s)
	}
}

func drawRounds(t *rapid.T) []round {
	src := source{Zone: "a"}
	for range rapid.IntRange(2, 5).Draw(t, "resources") {
		src.edit(t, true)
	}
	rounds := make([]round, rapid.IntRange(2, 4).Draw(t, "rounds"))
	for i := range rounds {
		src.Specs = slices.Clone(src.Specs)
		for range rapid.IntRange(1, 5).Draw(t, "edits") {
			src.edit(t, false)
		}
		r := round{Source: src, Mode: plan.Up, DiskLeft: -1, Parallel: rapid.SampledFrom([]int{1, 8}).Draw(t, "parallel"),
			Quick: rapid.Bool().Draw(t, "quick"), TrustState: rarely(t, "trust", 8), Streamed: rarely(t, "streamed", 3)}
		if i > 0 {
			r.Mode = rapid.SampledFrom([]plan.Mode{plan.Up, plan.Up, plan.Up, plan.Up, plan.Up, plan.Destroy, plan.Refresh}).Draw(t, "mode")
		}
		if i > 0 && r.Mode == plan.Up && len(src.Specs) > 0 && rarely(t, "replace", 4) {
			r.Selection.Replaces = []string{rapid.SampledFrom(src.Specs).Draw(t, "replaced").Name}
		}
		for _, patterns := range []*[]string{&r.Selection.Targets, &r.Selection.Excludes} {
			if len(src.Specs) > 0 && rarely(t, "select", 6) {
				*patterns = []string{rapid.SampledFrom(src.Specs).Draw(t, "selected").Name}
			}
		}
		r.Elsewhere, r.Unsettled = rarely(t, "elsewhere", 3), []int{0, 0, 1, 2}[evenly(t, "unsettled", 4)]
		r.Allow = [][]string{nil, nil, {"*"}, {"*"}, {rapid.SampledFrom(logicalNames).Draw(t, "allowed")}}[evenly(t, "consent", 5)]
		for _, pick := range []*int{&r.Drift, &r.Vanish, &r.Crash, &r.Miss, &r.Hide} {
			if rarely(t, "mishap", 4) {
				*pick = rapid.IntRange(1, 30).Draw(t, "pick")
			}
		}
		if rarely(t, "faults", 2) {
			faults := []fault{noFault, noFault, rejected, halfDone, lostReply, lostRequest, stalls, stalls, editedBefore, editedAfter}
			r.Faults = make([]fault, 1+evenly(t, "faults", 5))
			for i := range r.Faults {
				r.Faults[i] = faults[evenly(t, "fault", len(faults))]
			}
		}
		if rarely(t, "disk", 10) {
			r.DiskLeft = rapid.IntRange(0, 8).Draw(t, "disk")
		}
		rounds[i] = r
	}
	return rounds
}

// script turns the source into a program. Import applies to the things that exist.
func (src source) script(things map[string]thing) script {
	group := urn.New("dev", "test", "", "test:index:Group", "group")
	explicit := urn.New("dev", "test", "", goal.ProviderType+"fake", "explicit")
	var program script
	if slices.ContainsFunc(src.Specs, func(s spec) bool { return s.Grouped }) {
		program = append(program, declaration{Goal: goal.Goal{URN: group, Kind: goal.Component}})
	}
	if slices.ContainsFunc(src.Specs, func(s spec) bool { return s.Explicit }) {
		settings := value.Object{"zone": value.String(src.Zone)}
		program = append(program, declaration{Goal: goal.Goal{URN: explicit, Kind: goal.Provider, Inputs: settings}})
	}
	urns, fixedIDs, taken := map[int]urn.URN{}, map[int]string{}, map[string]bool{}
	for _, s := range src.Specs {
		d := declaration{from: map[string]output{}, Goal: goal.Goal{
			Kind: goal.Managed, Parent: urns[s.Parent], Protect: s.Protect, RetainOnDelete: s.Retain, DeleteBeforeReplace: s.DeleteFirst,
			Inputs: value.Object{"size": value.Int(int64(s.Size)), "shape": value.Int(int64(s.Shape)),
				"word": value.String("canary-word").SecretIf(s.Secret)},
		}}
		d.Inputs["vault"], d.Disposable = value.Bool(s.Vault), s.Disposable
		zone := "a"
		if s.Grouped {
			d.Parent = group
		}
		if s.Explicit {
			d.Provider, zone = explicit, src.Zone
		}
		d.URN = urn.New("dev", "test", d.Parent, thingType, s.Name)
		if s.Alias != "" {
			d.Aliases = []urn.URN{urn.New("dev", "test", d.Parent, thingType, s.Alias)}
		}
		link := func(field string, to int, name string) {
			if urns[to] != "" {
				d.from[field] = output{urns[to], name}
			}
		}
		link("ref", s.Ref, "id")
		link("base", s.Base, "id")
		link("pin", s.Pin, "uid")
		link("note", s.Note, "uid")
		if s.Literal && fixedIDs[s.Ref] != "" {
			delete(d.from, "ref")
			d.Inputs["ref"] = value.String(fixedIDs[s.Ref])
		}
		if urns[s.After] != "" {
			d.Dependencies = []urn.URN{urns[s.After]}
		}
		// A program that gives two resources one name is wrong, and has its own test.
		switch id, derived := zone+"/"+s.Fixed, fmt.Sprint(zone, s.NameFrom); {
		case urns[s.NameFrom] != "" && !taken[derived]:
			link("name", s.NameFrom, "uid")
			taken[derived] = true
		case s.Fixed != "" && !taken[id]:
			d.Inputs["name"], fixedIDs[s.ID], taken[id] = value.String(s.Fixed), id, true
			if _, exists := things[id]; exists && s.Import {
				d.ID = value.String(id)
			}
		}
		if s.IgnoreSize {
			d.IgnoreChanges = []string{"size"}
		}
		if s.ReplaceOnSize {
			d.ReplaceOnChanges = []string{"size"}
		}
		urns[s.ID] = d.URN
		program = append(program, d)
	}
	return program
}
