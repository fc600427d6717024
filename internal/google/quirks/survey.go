package quirks

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/value"
)

//go:embed survey.yaml
var surveyFile []byte

// Survey says how the objects of one API are found in a project, and which of them are not the user's. docs/quirks.md explains each key.
type Survey struct {
	Places   *Places            `yaml:"places"`
	Skip     []Skip             `yaml:"skip"`
	Lists    map[string]Listing `yaml:"lists"` // by type
	LeaveOut []LeaveOut         `yaml:"leaveOut"`
	Makes    []Makes            `yaml:"makes"`
}

// Places says how to cover all of an API's locations.
type Places struct {
	Evidence   Evidence `yaml:"evidence"`
	NoWildcard bool     `yaml:"noWildcard"` // a list under - is not whole
	Zonal      bool     `yaml:"zonal"`      // a location may be a zone
	Filters    bool     `yaml:"filters"`    // its lists take filters on name and labels
	// Known gives the members of collections that no call lists: locations, catalogs.
	Known map[string][]string `yaml:"known"`
}

// Skip names types that are not infrastructure. Neither they nor what lies in them is listed.
type Skip struct {
	Evidence Evidence `yaml:"evidence"`
	Types    []string `yaml:"types"`
}

// Listing corrects or replaces a type's list method. Its templates take {project}, {number}, {parent} and, for an item's field, {.name}.
type Listing struct {
	Evidence     Evidence          `yaml:"evidence"`
	Under        string            `yaml:"under"` // the parent, as API:Type, if the type's name does not show it
	IfParent     Match             `yaml:"ifParent"`
	UnlessParent Match             `yaml:"unlessParent"`
	Query        map[string]string `yaml:"query"`
	Only         Match             `yaml:"only"` // other items are no objects of the project
	// ID is set for a type that has no list. Its items are then at In, in the reply to Method or else in the parent.
	ID     string     `yaml:"id"`
	Method string     `yaml:"method"`
	Path   string     `yaml:"path"`
	In     value.Path `yaml:"in"`
	// Versions gives another version of the API to the items that match.
	Versions map[string]Match `yaml:"versions"`
}

// LeaveOut describes objects that Google or a controller made.
type LeaveOut struct {
	Evidence Evidence `yaml:"evidence"`
	Types    []string `yaml:"types"` // all, if there are none
	When     Match    `yaml:"when"`
	// AsParent gives fields that must equal others of the parent.
	AsParent map[string]string `yaml:"asParent"`
	Reason   string            `yaml:"reason"`
	// Open says that what lies in such an object, and its grants, may still be the user's.
	Open bool `yaml:"open"`
	// Withhold says that the object is the user's after all, and so unmanaged, but is not to be adopted along with others.
	Withhold bool `yaml:"withhold"`
}

// Makes describes the objects that another one makes and links to.
type Makes struct {
	Evidence Evidence   `yaml:"evidence"`
	Owner    string     `yaml:"owner"`
	When     Match      `yaml:"when"`  // of the owner
	Types    []string   `yaml:"types"` // as API:Type
	Each     value.Path `yaml:"each"`  // the elements of the owner that hold a link; the owner itself by default
	If       Match      `yaml:"if"`    // of an element
	Link     value.Path `yaml:"link"`  // in an element; the element itself by default
	// Namesake says that only an object with the owner's name counts.
	Namesake bool   `yaml:"namesake"`
	Reason   string `yaml:"reason"`
	// Closed says that what lies in such an object is left out with it.
	Closed bool `yaml:"closed"`
}

// Match gives, by path, a pattern for the whole of a value. Each path must have a value that fits.
// A pattern may hold {project} and {number}.
type Match map[string]string

// Matches returns every Match of the rules.
func (s Survey) Matches() (all []Match) {
	for _, listing := range s.Lists {
		all = append(append(all, listing.IfParent, listing.UnlessParent, listing.Only), slices.Collect(maps.Values(listing.Versions))...)
	}
	for _, rule := range s.LeaveOut {
		all = append(all, rule.When)
	}
	for _, rule := range s.Makes {
		all = append(all, rule.When, rule.If)
	}
	return all
}

func (s Survey) validate() error {
	for _, match := range s.Matches() {
		for path, pattern := range match {
			_, pathErr := value.ParsePath(path)
			_, patternErr := regexp.Compile(pattern)
			if err := cmp.Or(pathErr, patternErr); err != nil {
				return fmt.Errorf("survey: %s: %w", path, err)
			}
		}
	}
	for _, rule := range s.LeaveOut {
		if rule.Reason == "" {
			return fmt.Errorf("survey: the leaveOut rule for %v has no reason", rule.Types)
		}
	}
	for _, rule := range s.Makes {
		if rule.Reason == "" || len(rule.Types) == 0 {
			return fmt.Errorf("survey: the makes rule for %s needs types and a reason", rule.Owner)
		}
	}
	return nil
}

var builtInSurveys = sync.OnceValues(func() (byAPI map[string]Survey, err error) {
	err = yaml.Unmarshal(surveyFile, &byAPI)
	return byAPI, err
})

// Survey returns the rules of an API: the common ones, its own, and those that the project adds.
func (l *Library) Survey(api string) (Survey, error) {
	builtIn, err := builtInSurveys()
	if err != nil {
		return Survey{}, err
	}
	layers := []Survey{builtIn[common], builtIn[api]}
	files, err := l.projectFiles(common, api)
	if err != nil {
		return Survey{}, err
	}
	for _, f := range files {
		layers = append(layers, f.Survey)
	}
	all := Survey{Places: &Places{}, Lists: map[string]Listing{}}
	for _, layer := range layers {
		all.Places = cmp.Or(layer.Places, all.Places)
		all.Skip = append(all.Skip, layer.Skip...)
		all.LeaveOut = slices.Concat(layer.LeaveOut, all.LeaveOut) // the first that fits gives the reason
		all.Makes = append(all.Makes, layer.Makes...)
		maps.Copy(all.Lists, layer.Lists)
	}
	return all, nil
}

// UsualPlaces returns the regions or the multiRegions that are tried where an API does not list its own.
func UsualPlaces(sort string) []string {
	builtIn, _ := builtInSurveys() // a test reads it
	return builtIn[common].Places.Known[sort]
}
