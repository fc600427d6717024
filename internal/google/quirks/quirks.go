// Package quirks holds, as data, how Google's services behave where their
// Discovery documents are silent: what replaces, which method changes a field,
// which spellings mean the same, and what the documents get wrong. There is one
// file for each API, in which each rule has its evidence, and a project's own file can
// override any of them. Acting on the rules is the provider's job.
package quirks

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/purlin-iac/purlin/internal/value"
)

// Paths is a list of field paths, which may hold wildcards.
type Paths []value.Path

// Cover reports whether path is one of the paths or lies inside one.
func (ps Paths) Cover(path value.Path) bool {
	return slices.ContainsFunc(ps, func(p value.Path) bool { return p.Covers(path) })
}

// Overlap is Cover, and also true if one of the paths lies inside path.
func (ps Paths) Overlap(path value.Path) bool { return slices.ContainsFunc(ps, path.Overlaps) }

// Has reports whether path is one of the paths.
func (ps Paths) Has(path value.Path) bool {
	return slices.ContainsFunc(ps, func(p value.Path) bool { return len(p) == len(path) && p.Covers(path) })
}

// Rules is the behaviour of one resource type. docs/quirks.md explains each key.
type Rules struct {
	Warning        string            `yaml:"warning"`
	ReplaceWarning string            `yaml:"replaceWarning"`
	Defaults       map[string]string `yaml:"defaults"` // by parameter
	Fields         []Field           `yaml:"fields"`

	// Follows maps an output to the inputs that can change it. Any other update leaves it as it is.
	Follows map[string]Paths `yaml:"follows"`

	Replace   Paths `yaml:"replace"`
	Echoed    Paths `yaml:"echoed"`
	Stable    Paths `yaml:"stable"`
	Unread    Paths `yaml:"unread"`
	Unordered Paths `yaml:"unordered"`
	Caseless  Paths `yaml:"caseless"`
	Projects  Paths `yaml:"projects"`
	Bound     Paths `yaml:"bound"`
	Late      Paths `yaml:"late"`
	Sticky    Paths `yaml:"sticky"` // unsetting one leaves it as it is
	// CreateOnly fields cannot change, and Mutable ones can, whatever the document says.
	CreateOnly Paths `yaml:"createOnly"`
	Mutable    Paths `yaml:"mutable"`

	Update  Update   `yaml:"update"`
	Setters []Setter `yaml:"setters" merge:"first"` // the first that fits is used
	Lists   []List   `yaml:"lists" merge:"first"`
	Staging *Staging `yaml:"staging"`
	Clashes []Clash  `yaml:"clashes"`

	Exclusive []Paths       `yaml:"exclusive"` // groups of fields of which one at most may be set
	Timeout   time.Duration `yaml:"timeout"`   // for each create, update and delete, unless the program gives one

	Appends    []Append     `yaml:"appends" merge:"first"`
	Maps       []Map        `yaml:"maps" merge:"first"`
	Drops      []Drop       `yaml:"drops"`
	Everything []Everything `yaml:"everything"`
	Wait       *Wait        `yaml:"wait"`

	// HoldsData overrides the holdings, which Library.Holding reads.
	HoldsData *bool   `yaml:"holdsData"`
	Takes     []Taken `yaml:"takes"`

	Qualifiers   []string `yaml:"qualifiers"` // arguments that identify the object, yet are no part of its name
	Forget       bool     `yaml:"forget"`     // it cannot be deleted, whatever the document says
	ListsWhole   bool     `yaml:"listsWhole"` // a list shows all that a get does
	ConfirmReads int      `yaml:"confirmReads"`
	Retry        []Retry  `yaml:"retry"`

	Settles      *Settling `yaml:"settles"`      // after a create
	GrantsSettle *Settling `yaml:"grantsSettle"` // after a write of an IAM type
	// RepairWith holds the query parameters of an update that sends the same values again.
	RepairWith    map[string]string   `yaml:"repairWith"`
	ParentStopped map[string][]string `yaml:"parentStopped"` // the parent's states in which it cannot be read
	MissingWhen   []Retry             `yaml:"missingWhen"`   // answers that stand for a 404
	HoldsName     string              `yaml:"holdsName"`     // how long a deleted one keeps its name: 30 days
	PolicyVersion int                 `yaml:"policyVersion"` // the highest that its IAM methods take, if not 3

	IDSuffix      string              `yaml:"idSuffix"`
	RegionalHost  string              `yaml:"regionalHost"`
	LinkRoot      string              `yaml:"linkRoot"`
	LastOperation string              `yaml:"lastOperation"`
	OperationLog  bool                `yaml:"operationLog"`
	Missing       []int               `yaml:"missing"`
	Gone          map[string][]string `yaml:"gone"`
	Limits        Limits              `yaml:"limits"`
	Owners        map[string]string   `yaml:"owners"` // the service, by collection, of a reference that names none

	Conventions Conventions `yaml:"conventions" merge:"replace"`
}

// Field holds facts about the values at one path.
type Field struct {
	Path     value.Path `yaml:"path"`
	Pattern  string     `yaml:"pattern"`
	Min      *int64     `yaml:"min"`
	Max      *int64     `yaml:"max"`
	Assumed  string     `yaml:"assumed"`  // what the service takes when the field is unset
	Names    string     `yaml:"names"`    // the collection that a bare name lies in: global/networks
	Synonyms [][]string `yaml:"synonyms"` // groups of values that mean the same
	Form     string     `yaml:"form"`     // duration, portRange or version
	Shrink   string     `yaml:"shrink"`   // replace or refuse: what a lower number, range or version does
	Warning  string     `yaml:"warning"`  // shown in a plan that changes it
	Keeps    string     `yaml:"keeps"`    // the stored data that is destroyed when this limit is lowered

	Order   []string   `yaml:"order"`   // its values from the lowest up, if they are no numbers or versions
	Grows   bool       `yaml:"grows"`   // the service raises it by itself
	GrowsIf value.Path `yaml:"growsIf"` // likewise, while a read has true there
	ShownAs value.Path `yaml:"shownAs"` // the output that has its current value, if a read lacks the field itself
}

// Taken is a reference to an object of the same API that is deleted with the referrer.
type Taken struct {
	Path value.Path `yaml:"path"`
	If   string     `yaml:"if"` // the field beside it that must be true
}

// Update is the dialect of the general update.
type Update struct {
	Verb        string  `yaml:"verb"`      // PATCH, PUT or none
	Mask        string  `yaml:"mask"`      // the parameter or request field that takes the mask, or none
	MaskStyle   string  `yaml:"maskStyle"` // top (the default) or leaf
	SnakeCase   bool    `yaml:"snakeCase"`
	Whole       bool    `yaml:"whole"` // a PATCH takes the whole resource
	Paths       Paths   `yaml:"paths"` // if given, all that it can change, at the depth of the mask
	Deep        Paths   `yaml:"deep"`  // nested fields that a mask names by their own path
	With        Paths   `yaml:"with"`  // sent along with changes to their siblings
	RemoveApart Paths   `yaml:"removeApart"`
	Together    []Paths `yaml:"together"`   // a mask that names one names all
	Omit        Paths   `yaml:"omit"`       // never copied from a read into a write
	MaskPrefix  string  `yaml:"maskPrefix"` // what each path of the mask starts with
}

// Setter is a method that changes certain fields.
type Setter struct {
	Method string `yaml:"method"`
	// Methods, in place of Method, gives one for each value of the only field.
	Methods map[string]string `yaml:"methods"`
	Sets    []Set             `yaml:"sets"`
	With    []Fixed           `yaml:"with"`
	On      value.Path        `yaml:"on"` // the field of a read that links to the object that takes the call, if it is another
}

// List is a list whose elements come, change and go by methods of their own.
type List struct {
	Path   value.Path `yaml:"path"`
	Key    string     `yaml:"key"` // the field that identifies an element; empty for plain values
	Add    string     `yaml:"add"`
	Patch  string     `yaml:"patch"` // without it, a changed element is removed and added
	Remove string     `yaml:"remove"`
	As     string     `yaml:"as"`   // where an element goes in the request; empty if it is the request
	Keep   []string   `yaml:"keep"` // the keys of elements that the service makes

	KeyAs string `yaml:"keyAs"` // the parameter that takes the key, if it has another name
	// Within serves a list inside the elements of another. It gives parameters, and the field of that element that each takes.
	Within map[string]string `yaml:"within"`
}

// Clash is a condition under which two objects cannot exist at once, whatever their
// names. Every part that is given must hold.
type Clash struct {
	Same    Paths             `yaml:"same"`    // both set these, to the same
	Overlap Paths             `yaml:"overlap"` // among these address ranges, one's overlaps the other's
	Either  map[string]string `yaml:"either"`  // one of the two has these values in top-level fields
	Reason  string            `yaml:"reason"`
}

// Retry describes a refusal that passes with time.
type Retry struct {
	Status  int    `yaml:"status"`  // 0 for any
	Message string `yaml:"message"` // a part of it
	Reason  string `yaml:"reason"`
}

// Set puts a field's value in a setter's call.
type Set struct {
	Path value.Path `yaml:"path"`
	As   string     `yaml:"as"` // a query parameter or a path in the request; empty if the value is the request

	Increase bool `yaml:"increase"` // the call takes how much the number grows
}

// Staging describes a resource whose changes can be stored without taking effect.
type Staging struct {
	Argument string `yaml:"argument"` // true while they are only stored
	Field    string `yaml:"field"`    // present in a read while some are
	Cancel   string `yaml:"cancel"`   // the method that drops them, as the next update needs
}

// Limits bound the mutations that run at once. Zero means no bound.
type Limits struct {
	API    int `yaml:"api"`
	Type   int `yaml:"type"`
	Parent int `yaml:"parent"`
	// Within names a collection. Each of its members changes one thing at a time, itself included.
	Within string `yaml:"within"`
}

// Field returns the facts about a path, later entries overriding earlier ones.
func (r *Rules) Field(path value.Path) Field {
	var all Field
	for _, f := range r.Fields {
		if len(f.Path) == len(path) && f.Path.Covers(path) {
			all = Field{
				Pattern: cmp.Or(f.Pattern, all.Pattern), Min: cmp.Or(f.Min, all.Min), Max: cmp.Or(f.Max, all.Max),
				Assumed: cmp.Or(f.Assumed, all.Assumed), Names: cmp.Or(f.Names, all.Names),
				Synonyms: slices.Concat(all.Synonyms, f.Synonyms),
				Form:     cmp.Or(f.Form, all.Form), Shrink: cmp.Or(f.Shrink, all.Shrink), Warning: cmp.Or(f.Warning, all.Warning),
			}.withGrowth(all, f)
		}
	}
	return all
}

// paths returns every field that the rules name.
func (r Rules) paths() Paths {
	paths := slices.Concat(r.Replace, r.Echoed, r.Stable, r.Unread, r.Unordered, r.Caseless, r.Projects, r.Bound, r.Late, r.Sticky,
		r.CreateOnly, r.Mutable, r.Update.Paths, r.Update.With, r.Update.RemoveApart, r.Update.Omit, slices.Concat(r.Update.Together...))
	paths = slices.Concat(paths, r.Update.Deep, slices.Concat(r.Exclusive...))
	for _, output := range slices.Sorted(maps.Keys(r.Follows)) {
		paths = slices.Concat(paths, Paths{value.Keys(output)}, r.Follows[output])
	}
	for _, f := range r.Fields {
		paths = append(paths, f.Path)
	}
	for _, setter := range r.Setters {
		for _, set := range setter.Sets {
			paths = append(paths, set.Path)
		}
	}
	for _, list := range r.Lists {
		paths = append(paths, list.Path)
	}
	paths = append(paths, r.lifetimePaths()...)
	for _, taken := range r.Takes {
		paths = append(paths, taken.Path)
	}
	for _, clash := range r.Clashes {
		paths = slices.Concat(paths, clash.Same, clash.Overlap)
		for _, field := range slices.Sorted(maps.Keys(clash.Either)) {
			paths = append(paths, value.Keys(field))
		}
	}
	return paths
}

// Methods returns every method that the rules name.
func (r Rules) Methods() (methods []string) {
	for _, setter := range r.Setters {
		methods = append(append(methods, setter.Method), slices.Sorted(maps.Values(setter.Methods))...)
	}
	for _, list := range r.Lists {
		methods = append(methods, list.Add, list.Patch, list.Remove)
	}
	for _, rule := range r.Appends {
		methods = append(methods, rule.Add, rule.Remove)
	}
	for _, rule := range r.Maps {
		methods = append(methods, rule.Methods()...)
	}
	return slices.DeleteFunc(methods, func(method string) bool { return method == "" })
}

// Exempts reports whether mutable names a part of what a list covers, and that part holds path. With
// replace: [config] and mutable: [config.size], config.size is exempt from replace.
func (r *Rules) Exempts(list Paths, path value.Path) bool {
	return slices.ContainsFunc(r.Mutable, func(mutable value.Path) bool {
		if !mutable.Covers(path) {
			return false
		}
		return !slices.ContainsFunc(list, func(listed value.Path) bool { return mutable.Covers(listed) && listed.Overlaps(path) })
	})
}
