package google

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// nativeType is a type of the catalog, with the pattern of its relative names.
type nativeType struct {
	api      *schema.API
	resource *schema.Resource
	pattern  resname.Template
	// words are the fixed segments of the pattern.
	words []string
}

// match is one object of a native type.
type match struct {
	nativeType
	segments []string
}

// find returns the type that one of the names is of, or nil. The module's own types come before those of its previews.
func find(module string, names [][]string, fits func(nativeType) bool) (*match, error) {
	for _, version := range versions()[module] {
		types, err := version()
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if found := closest(types, name, fits); found != nil {
				return found, nil
			}
		}
	}
	return nil, nil
}

// closest returns the type whose pattern spells out most of the name, or nil if there is none or a tie.
func closest(types []nativeType, name []string, fits func(nativeType) bool) *match {
	var best []nativeType
	for _, t := range types {
		if !t.matches(name) || !fits(t) {
			continue
		}
		if len(best) == 0 || len(t.words) > len(best[0].words) {
			best = []nativeType{t}
		} else if len(t.words) == len(best[0].words) {
			best = append(best, t)
		}
	}
	if len(best) != 1 {
		return nil
	}
	return &match{best[0], name}
}

func (t nativeType) matches(name []string) bool {
	if len(t.pattern) != len(name) && !t.pattern[0].Multi {
		return false
	}
	_, matches := t.pattern.Match(name)
	return matches
}

// lendsNameTo reports whether a Terraform type is named after this type or its collection. Many resources that manage one
// setting of an object have the id of the whole object, and only their names tell them apart.
func (t nativeType) lendsNameTo(terraformType string) bool {
	squash := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "_", "")) }
	endings := []string{t.resource.Name}
	if len(t.words) > 0 {
		word := t.words[len(t.words)-1]
		if t.pattern[len(t.pattern)-1].Var == "" { // a singleton
			endings = append(endings, word)
		} else if stem, isPlural := strings.CutSuffix(word, "s"); isPlural {
			endings = append(endings, stem, strings.TrimSuffix(stem, "e"), strings.TrimSuffix(stem, "ie")+"y")
		}
	}
	name := squash(terraformType)
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, squash(ending)) })
}

// versions gives, for each module, its types and then those of its beta and its alpha. Each is loaded at first need.
var versions = sync.OnceValue(func() map[string][]func() ([]nativeType, error) {
	entries := slices.DeleteFunc(catalog.Entries(), func(e catalog.Entry) bool { return e.Package != schema.Google })
	slices.SortStableFunc(entries, func(a, b catalog.Entry) int { return cmp.Compare(stageOf(a.Version), stageOf(b.Version)) })
	byModule := map[string][]func() ([]nativeType, error){}
	for _, e := range entries {
		load := sync.OnceValues(func() ([]nativeType, error) { return typesOf(e.Module()) })
		byModule[e.Module()] = append(byModule[e.Module()], load)
		if stage := stageOf(e.Version); stage > 0 {
			major, _, _ := strings.Cut(e.Version, stages[stage])
			stable := e.Name + "/" + cmp.Or(major, "v1") // Compute's previews have no number
			byModule[stable] = append(byModule[stable], load)
		}
	}
	return byModule
})

var stages = []string{"stable", "beta", "alpha"}

func stageOf(version string) int {
	return max(0, slices.IndexFunc(stages, func(stage string) bool { return strings.Contains(version, stage) }))
}

func typesOf(module string) ([]nativeType, error) {
	api, err := catalog.Load(schema.Google, module)
	if err != nil {
		return nil, err
	}
	var types []nativeType
	for _, resource := range api.Resources {
		t := nativeType{api: api, resource: resource}
		_, t.pattern = resname.ParseTemplate(resource.REST.SelfPath).Split()
		for _, part := range t.pattern {
			if part.Var == "" {
				t.words = append(t.words, part.Literal)
			}
		}
		types = append(types, t)
	}
	return types, nil
}

// spellings returns the relative name in an id or a link, if it has one.
func spellings(text string, attributes value.Object) [][]string {
	segments := relative(text)
	if segments == nil {
		return nil
	}
	// Some services answer with the project's number, where the rest of the state has its id.
	project := lastSegment(attributes["project"].Text())
	if segments[0] == "projects" && resname.IsNumber(segments[1]) && project != "" {
		segments[1] = project
	}
	return [][]string{segments}
}

// relative returns the segments that follow the API's version, or nil. A link may be to a private endpoint, whose host says nothing.
func relative(text string) []string {
	if name, ok := resname.Parse(text); ok && !strings.Contains(text, "://") {
		return name.Segments
	}
	_, address, _ := strings.Cut(text, "://")
	_, path, _ := strings.Cut(address, "/")
	if name, ok := resname.Parse(path); ok {
		return name.Segments
	}
	return nil
}

func lastSegment(text string) string { return text[strings.LastIndexByte(text, '/')+1:] }
