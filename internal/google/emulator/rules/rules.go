// Package rules holds what the emulator knows of each API beyond its schema: server
// defaults, references, limits and setter methods. They are data, one file for each
// API in the data folder, and are written apart from the provider's quirks so that
// one checks the other. Acting on them is the job of package cloud.
//
// Paths are those of package tree. Strings in values are templates, whose
// variables are listed in docs/emulator.md.
package rules

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

//go:embed data/*.yaml
var files embed.FS

// API is the rules of all versions of one API.
type API struct {
	Errors         wire.ErrorStyle
	Links          string                 // the start of a link; {version} is filled in
	KeepZeros      bool                   // replies carry false, 0 and ""
	PageSize       int                    // the default and largest
	Pattern        string                 // for ids, where the schema and the kind state none
	Busy           *wire.Error            // the answer to a write while an operation runs
	InstantOps     bool                   // operations come back done, with no name
	LinksRefer     bool                   // any field that holds a link to this API is a reference
	OneAtATime     string                 // a collection whose members, with their children, run one operation at a time
	Preconditions  map[string]string      // a query parameter, and the field that must equal it
	FormerQuery    []string               // parameters that the document has dropped, and released clients still send
	OperationKind  string                 // the kind of an operation, where the schema states none
	OperationTypes map[string]string      // by method, where it is not the name of the method
	TargetByName   bool                   // the targetId of an operation is a name
	Sets           map[string][]string    // named lists; {name} in a pattern matches any member
	Scopes         map[string]string      // the pattern for the id after a word such as zones
	Computed       tree.Object            // for every kind that has the field
	Seeds          []Spawn                // what each project starts with
	Replies        map[string]tree.Object // by method: the fixed answer of one that reads no resource
	Kinds          map[string]*Kind       // by the collection's word in the URL
	ProjectName    bool                   // names come back with the project's number
}

// Kind is the rules of one collection. The zero value is the generic behaviour.
type Kind struct {
	Case
	Cases []Case

	Pattern string // for the id
	IDFrom  string // the field that holds the id, whatever the schema's reader guessed
	ID      string // a template for the id, where it is not the one that was sent
	// JSONFilter is set if a list's filter is a JSON object. It must have these fields, which an item must equal.
	JSONFilter []string

	Assumed  bool        // as a parent, it need not have been created
	Initial  tree.Object // defaults at creation only, which may use the request
	Unique   []string    // fields that together no two may share
	Late     []string    // reasons for refusal that arrive in the operation
	NotFound *wire.Error
	Fixtures []Fixture
	Spawns   []Spawn
	Reads    map[string]tree.Object // by version: fields computed at each read

	CreateReply tree.Object       // fields that only the reply to a create has, and that are not kept
	Children    map[string]string // a list field, and the child collection that a read shows in it
	AnyProject  bool              // it is also found under projects/-, and by its unique id
	Policy      tree.Object       // its IAM policy until one is set

	KeptZeros   []string // fields whose zero comes back, in an API that omits others
	Writable    []string // flagged as output-only, but not
	InputOnly   []string
	Returned    []string // structs that are flagged as input-only, but come back
	Vanishing   []string // structs that are not kept when they hold nothing
	Dropped     []string // a create passes over these
	References  map[string]Reference
	Transforms  map[string]string            // a filter for each path
	Synonyms    map[string]map[string]string // for each path, values and what they are respelt as
	BuiltIn     map[string]BuiltIn           // by list field
	Neighbours  *Neighbours
	Exclusive   [][]string // fields of which a request may hold one at most
	Qualifier   string     // a field, and query parameter, that tells apart two of one name
	MustBeEmpty bool       // it cannot be deleted while it has children
	Protection  []string   // booleans that forbid its deletion

	Immutable   []string // an update that changes one is refused
	Grows       []string // numbers and address ranges that no write may make smaller
	Rises       []string // versions that no write may lower
	UpdateCases []Case   // checks of the general update, on {body, query, resource}
	SetterOnly  []string // the general update leaves these as they are
	MaskPaths   []string // if set, the only paths that a mask may name
	NeedsMask   bool
	NeedsLock   bool     // an update must carry the fingerprint
	MustRepeat  []string // fields that the body of a general update must hold
	WholePatch  bool     // PATCH without a mask replaces
	UpdateOmits []string // fields that the reply to an update lacks
	Methods     map[string]*Method
}

// Case is defaults and checks that apply under a condition, or always.
type Case struct {
	When    map[string]string // each path holds something that matches the pattern
	Unless  []string          // each path is empty
	Except  map[string]string // no path holds something that matches the pattern
	Changed []string          // in UpdateCases: one of these fields changes

	Defaults tree.Object
	Computed tree.Object
	Required []string
	Ranges   map[string][2]float64
	Patterns map[string]string
	NotAbove map[string]string // a number, and the field that bounds it
	Refuse   string
}

// Neighbours limits which resources of a kind can be in one group.
type Neighbours struct {
	Group    string            // a template
	Disjoint []string          // address ranges, none of which may overlap a neighbour's
	Alone    map[string]string // one whose paths match these patterns has no neighbour
}

// BuiltIn is the elements that a list always has.
type BuiltIn struct {
	By    string // the field that identifies an element
	Items []tree.Object
}

// Reference is a field that names another resource, which must exist.
type Reference struct {
	To      string // the collection's word; several are joined by |
	Short   string // a template for the collection that a bare name is in; else that is malformed
	Becomes string // a template on the other resource, for what comes back in place of the link
	Keep    bool   // it comes back as it was sent
	Loose   bool   // the other resource can be deleted all the same
	Sole    bool   // no two of this kind may name the same one
	Local   bool   // it must be in the same zone, or the region around it
}

// Fixture stands for resources that exist without being created.
type Fixture struct {
	Match string // a pattern for the name
	Body  tree.Object
	Each  string   // a set to list over
	List  []string // the ids that a list shows
}

// Spawn is a resource that the service makes by itself, and deletes with its owner.
type Spawn struct {
	When   map[string]string
	Unless []string
	From   string // a list field of the owner: each element is the body of one, and is {each}
	Free   bool   // clients may delete it
	Each   string // a set: one is made for each member, which is {each}
	Name   string
	Body   tree.Object
	Shares []string // fields that the owner has from it, after a write to it
	Into   string   // a list field of the owner that collects links to them

	Back tree.Object // fields of the owner, as templates on the new resource; they are renewed after a write to it
}

// Method is a custom method, or a standard one that behaves in its own way.
type Method struct {
	Behaviour string            // a routine of package cloud, in place of all below
	Reply     tree.Object       // the answer of a method that only reads, likewise
	Set       tree.Object       // fields that it writes; an absent value clears
	Update    tree.Object       // likewise, but an absent value changes nothing
	Merge     tree.Object       // like Update, but a struct keeps the fields that the value lacks
	Desired   string            // a struct of the request, whose desiredFoo updates foo unless a rule here uses it
	Single    bool              // the request may hold only one of the parts that Only names
	Together  [][]string        // parts that count as one
	From      map[string]string // each path of the resource must match the pattern beforehand
	Forgets   bool              // the payload is dropped
	Only      string            // parts of the request that Update must account for, or the answer is 501
	Ignores   []string          // those parts that change nothing
	Add       string            // a list that gains the request
	Patch     string            // a list in which the request is merged into one element
	Remove    string            // a list that loses one element
	By        string            // the field and query parameter that identify the element
	Check     Case              // on {body, query, resource}
	Cases     []Case            // likewise, each under its condition
	AddAll    map[string]string // a list of strings, and the path in the request of what it gains
	RemoveAll map[string]string // likewise, what it loses

	Raise  map[string]string // a number, and the path in the request of what it gains
	Param  string            // the query parameter that identifies the element, if it is not By
	Within string            // the list, and after a colon the query parameter that names its element, which holds the edited list
	Modify string            // a map that the request's modifications create, update and drop entries of
	Named  bool              // an added element may leave By to the service
}

// Load returns the rules of an API. One without a file has the zero rules.
func Load(name string) (*API, error) {
	api := &API{}
	data, err := files.ReadFile("data/" + name + ".yaml")
	if errors.Is(err, fs.ErrNotExist) {
		return api, nil
	}
	if err == nil {
		err = yaml.UnmarshalStrict(data, api, exactNumbers)
	}
	if err != nil {
		return nil, fmt.Errorf("the emulator's rules for %s: %w", name, err)
	}
	return api, nil
}

func exactNumbers(d *json.Decoder) *json.Decoder {
	d.UseNumber()
	return d
}

// Names lists the APIs that have rules.
func Names() []string {
	entries, _ := files.ReadDir("data")
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = strings.TrimSuffix(e.Name(), ".yaml")
	}
	return names
}

// WithSets replaces each {set} in a pattern by the choice of its members.
func (a *API) WithSets(pattern string) string {
	for name, members := range a.Sets {
		if mark := "{" + name + "}"; strings.Contains(pattern, mark) {
			pattern = strings.ReplaceAll(pattern, mark, "(?:"+strings.Join(members, "|")+")")
		}
	}
	return pattern
}
