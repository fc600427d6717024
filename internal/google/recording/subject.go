package recording

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// subject is the resource that a log is named after.
type subject struct {
	api      *schema.API
	resource *schema.Resource
	log      []*exchange
	created  int          // the index of its create
	place    resname.Vars // the arguments in the path of its create
	rank     []int        // how well it fits the log and its name; greater is better
}

// findSubject picks among the log's creates the one that best fits a file name of
// the form api-resource[-anything].
func findSubject(file string, log []*exchange) (*subject, error) {
	words := strings.Split(strings.TrimSuffix(strings.ToLower(file), ".log"), "-")
	entries := slices.DeleteFunc(slices.Clone(catalog.Entries()), func(e catalog.Entry) bool { return e.Package != schema.Google })
	// A first word that is no API's name is a product's, and says nothing of the host.
	named := slices.ContainsFunc(entries, func(e catalog.Entry) bool { return e.Name == words[0] })
	var best *subject
	for _, entry := range entries {
		for i, e := range log {
			if named && !strings.HasPrefix(entry.Name, words[0]) || !serves(entry, e) || !isWrite(e) {
				continue
			}
			api, err := catalog.Load(schema.Google, entry.Module())
			if err != nil {
				return nil, err
			}
			for _, name := range entry.Types {
				if s := candidate(api, api.Resources[name], words, log, i); s != nil && (best == nil || slices.Compare(s.rank, best.rank) > 0) {
					best = s
				}
			}
		}
	}
	if best == nil {
		return nil, fmt.Errorf("no subject: the log creates no type of the catalog that is called %s",
			strings.Join(words[:min(2, len(words))], " "))
	}
	return best, nil
}

func isWrite(e *exchange) bool {
	return e.verb != http.MethodGet && e.succeeded() && !strings.EqualFold(e.query.Get("validateOnly"), "true")
}

// serves reports whether a call went to an API, at its shared, own or regional host.
func serves(entry catalog.Entry, e *exchange) bool {
	own, _, _ := strings.Cut(strings.TrimPrefix(entry.RootURL, "https://"), ".")
	label, _, _ := strings.Cut(e.host, ".")
	if label == "www" || own == "www" {
		return len(e.segments) > 0 && e.segments[0] == entry.Name
	}
	return label == own || strings.HasSuffix(label, "-"+own)
}

func candidate(api *schema.API, resource *schema.Resource, words []string, log []*exchange, i int) *subject {
	if resource.REST == nil {
		return nil
	}
	s, e := &subject{api: api, resource: resource, log: log, created: i}, log[i]
	create := api.Methods[resource.REST.Create]
	var ok bool
	if create == nil || create.Verb != e.verb {
		return nil
	} else if s.place, ok = s.match(resource.REST.CreatePath, create, e); !ok {
		return nil
	}
	fit := s.fitsName(words)
	if fit == 0 {
		return nil
	}
	// What the subject depends on is created before it.
	s.rank = []int{fit, count(!s.failed(i)), i, -s.unknownFields(), count(slices.Contains(e.segments[:min(2, len(e.segments))], api.Version)),
		count(!strings.Contains(api.Version, "alpha")), -len(s.place)}
	return s
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// fitsName says how well the words after the API's describe the type. It is 0 if they do not.
func (s *subject) fitsName(words []string) (fit int) {
	collection := s.resource.REST.Collection
	names := []string{strings.ToLower(s.resource.Name), strings.ToLower(collection[strings.LastIndexByte(collection, '.')+1:])}
	for end := 2; end <= len(words); end++ {
		word := singular(strings.Join(words[1:end], ""))
		for _, name := range names {
			name = singular(name)
			switch {
			case word == name || word == words[0]+name:
				fit = max(fit, 1000+len(name))
			case end > 2 || len(word) < 3 || s.isCompound(word, name):
			case strings.HasSuffix(word, name) || strings.HasSuffix(name, word):
				fit = max(fit, 500+min(len(name), len(word)))
			case strings.HasPrefix(name, word) || isVariant(word, name):
				fit = max(fit, min(len(name), len(word)))
			}
		}
	}
	return fit
}

// isCompound reports whether a word is another type's name followed by this one's,
// and so stands for a third thing that merely depends on them.
func (s *subject) isCompound(word, name string) bool {
	first, ok := strings.CutSuffix(word, name)
	for other := range s.api.Resources {
		if ok && strings.EqualFold(other, first) && !strings.Contains(s.resource.REST.Collection, first) {
			return true
		}
	}
	return false
}

// isVariant reports whether a word is a name followed by what a fixture is like.
func isVariant(word, name string) bool {
	rest, ok := strings.CutPrefix(word, name)
	return ok && slices.Contains([]string{"basic", "full", "minimal", "maximal"}, rest)
}

func singular(word string) string {
	if stem, ok := strings.CutSuffix(word, "ies"); ok {
		return stem + "y"
	}
	return strings.TrimRight(word, "es")
}

// unknownFields counts what the create sets and this version of the API lacks.
func (s *subject) unknownFields() (n int) {
	if request := s.method(s.resource.REST.Create).Request; request != "" {
		s.walk(s.log[s.created].body, structOf(request), func(v value.Value, f *schema.Field) value.Value {
			n += count(f == nil || f.Type.Enum != nil && v.Kind() == value.KindString && !slices.Contains(f.Type.Enum, v.Text()))
			return v
		})
	}
	return n
}

func (s *subject) method(key string) *schema.Method { return s.api.Methods[key] }

// match reads a call's path by a template of a method, whatever the API's version.
func (s *subject) match(path string, m *schema.Method, e *exchange) (resname.Vars, bool) {
	template, original := resname.ParseTemplate(s.api.ServicePath+path), resname.ParseTemplate(s.api.ServicePath+m.Flat())
	for i := range min(len(template), len(original)) {
		template[i].Multi = original[i].Multi
	}
	_, template = template.Split()
	vars, ok := template.Match(e.name())
	if last := len(template) - 1; ok && last >= 0 && e.verb != http.MethodDelete && template[last].Literal == "" {
		ok = e.verb != http.MethodPost || !strings.Contains(vars[template[last].Var], ":") // that is a custom verb
	}
	return vars, ok
}

// methodOf returns the key of the method that a call is, or "". The type's own come first.
func (s *subject) methodOf(e *exchange) (found string) {
	own, best := s.resource.REST.Collection+".", -1
	for key, m := range s.api.Methods {
		if m.Verb != e.verb {
			continue
		}
		if vars, ok := s.match(m.Flat(), m, e); ok {
			if rank := 100*count(strings.HasPrefix(key, own)) + 50 - len(vars); rank > best || rank == best && key < found {
				found, best = key, rank
			}
		}
	}
	return found
}

// polls returns the recorded reads of the operation that a write started.
func (s *subject) polls(write int) []*exchange {
	operation := s.log[write].reply
	names := strings.Split(operation.Get("name").Text(), "/")
	ids := []string{names[len(names)-1], operation.Get("id").Text()}
	var polls []*exchange
	for _, e := range s.log[write+1:] {
		name := operationName(e)
		if !e.succeeded() || name == nil || !slices.Contains(ids, name[len(name)-1]) {
			// Operations share one placeholder, so the next write's must not count.
			if isWrite(e) && name == nil && slices.Contains(ids, e.reply.Get("name").Text()) || isWrite(e) && polls != nil {
				break
			}
			continue
		}
		polls = append(polls, e)
		if finished(e.reply) {
			break
		}
	}
	return polls
}

// operationName returns the operation that a call reads or waits for, or nil.
func operationName(e *exchange) []string {
	name := e.name()
	if len(name) > 0 && name[len(name)-1] == "wait" {
		name = name[:len(name)-1]
	} else if e.verb != http.MethodGet {
		return nil
	}
	if i := slices.Index(name, "operations"); i < 0 || i == len(name)-1 {
		return nil
	}
	return name
}

func finished(operation value.Value) bool {
	return operation.Get("done").Bool() || strings.EqualFold(operation.Get("status").Text(), "done")
}

// outcome returns the last recorded state of a write: its reply, or its operation's.
func (s *subject) outcome(write int) value.Value {
	if polls := s.polls(write); polls != nil {
		return polls[len(polls)-1].reply
	}
	return s.log[write].reply
}

func (s *subject) failed(write int) bool {
	outcome := s.outcome(write)
	return finished(outcome) && !outcome.Get("error").IsZero()
}
