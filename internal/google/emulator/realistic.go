package emulator

import (
	"encoding/json"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator/cloud"
	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
)

// realism is the realistic mode: it picks a fault for each call that the real cloud
// would refuse in a project's first hour. What it remembers ends with the process.
type realism struct {
	rules  *rules.Realistic
	cloud  *cloud.Cloud
	opTime time.Duration
	now    func() time.Time

	mu        sync.Mutex
	outages   faults
	lags      []*lag
	known     map[string]bool        // the subjects of lags that are not new, each with its resource
	busyUntil map[string]time.Time   // by exclusive group
	deleted   map[string]tree.Object // by name: what a read shows
}

// lag is the faults that follow one write.
type lag struct {
	faults faults
	end    time.Time
}

func newRealism(r *rules.Realistic, c *cloud.Cloud, opts Options) *realism {
	re := &realism{rules: r, cloud: c, opTime: opts.OpTime, now: opts.Now,
		known: map[string]bool{}, busyUntil: map[string]time.Time{}, deleted: map[string]tree.Object{}}
	for _, outage := range r.Outages {
		re.outages.armed = append(re.outages.armed, faultOf(outage))
	}
	return re
}

func faultOf(r rules.Refusal) Fault {
	f := answering(r.Error)
	f.Method, f.Skip, f.Count, f.LoseReply = r.Method, r.Skip, max(r.Count, 1), r.LoseReply
	f.FailOperation, f.KeepWrite = r.InOperation, r.InOperation
	return f
}

func answering(a rules.Answer) Fault {
	return Fault{Status: a.HTTP, Reason: a.Reason, Message: a.Message}
}

func isMethod(pattern, id string) bool {
	is, _ := path.Match(pattern, id) // a bad pattern matches nothing
	return is
}

// fault returns what goes wrong with a call, or the zero fault.
func (re *realism) fault(r Request, match *route.Match) Fault {
	re.mu.Lock()
	defer re.mu.Unlock()
	if f := re.parentFault(match); f.Status != 0 {
		return f
	}
	if re.takesDeletedName(r, match) {
		return Fault{Status: http.StatusConflict, Message: "Requested entity already exists"}
	}
	if f := re.outages.take(r); f.Method != "" {
		return f
	}
	re.lags = slices.DeleteFunc(re.lags, func(l *lag) bool { return re.now().After(l.end) })
	for _, l := range re.lags {
		if f := l.faults.take(r); f.Method != "" {
			return f
		}
	}
	return re.exclusiveFault(match)
}

func (re *realism) parentFault(match *route.Match) Fault {
	for _, rule := range re.rules.Parents {
		if !slices.ContainsFunc(rule.Methods, func(pattern string) bool { return isMethod(pattern, match.ID()) }) {
			continue
		}
		parent := re.cloud.Body(match.API.Name, rule.Name.FindString(match.Name()))
		if parent == nil {
			return answering(rule.WhenMissing)
		}
		for field, state := range rule.Stopped {
			if tree.Text(tree.Get(parent, field)) == state {
				return answering(rule.WhenStopped)
			}
		}
	}
	return Fault{}
}

// takesDeletedName reports whether a call creates what is soft deleted. Such creates have the id in their query.
func (re *realism) takesDeletedName(r Request, match *route.Match) bool {
	for _, values := range r.Query {
		if match.Short == "create" && re.deleted[match.Name()+"/"+values[0]] != nil {
			return true
		}
	}
	return false
}

func (re *realism) exclusiveFault(match *route.Match) Fault {
	for _, rule := range re.rules.Exclusive {
		if !isMethod(rule.Method, match.ID()) {
			continue
		}
		group := rule.Method + " " + rule.Group.FindString(match.Name())
		if re.now().Before(re.busyUntil[group]) {
			return answering(rule.Error)
		}
		re.busyUntil[group] = re.now().Add(re.opTime)
	}
	return Fault{}
}

// observe learns from a call that was served, and returns the answer to give.
func (re *realism) observe(r Request, match *route.Match, reply response) response {
	re.mu.Lock()
	defer re.mu.Unlock()
	if shown := re.deleted[match.Name()]; shown != nil && r.Verb == http.MethodGet && reply.status == http.StatusNotFound {
		return response{status: http.StatusOK, body: shown}
	}
	if reply.status != http.StatusOK {
		return reply
	}
	for _, rule := range re.rules.SoftDeleted {
		if isMethod(rule.Collection+".delete", r.Method) {
			shown := tree.Object{"name": match.Name()}
			for field, text := range rule.Shows {
				shown[field] = text
			}
			re.deleted[match.Name()] = shown
		}
	}
	for _, rule := range re.rules.Lags {
		if isMethod(rule.After, r.Method) || isMethod(rule.Known, r.Method) {
			body, _ := json.Marshal(reply.body) // it is about to be sent as JSON
			re.startLags(rule, r, match, r.Path+" "+string(body))
		}
	}
	return reply
}

// startLags arms the refusals of a rule for each new subject in the text of a call.
func (re *realism) startLags(rule rules.Lag, r Request, match *route.Match, text string) {
	resource := strings.TrimSuffix(match.Name(), "/"+match.Short)
	for _, found := range rule.Subject.FindAllStringSubmatchIndex(text, -1) {
		fill := func(template string) string { return string(rule.Subject.ExpandString(nil, template, text, found)) }
		if rule.Known != "" {
			key := resource + " " + fill("${match}")
			wasKnown := re.known[key]
			re.known[key] = true
			if wasKnown || !isMethod(rule.After, r.Method) {
				continue
			}
		}
		l := &lag{end: re.now().Add(re.rules.LagTime)}
		for _, refusal := range rule.Refusals {
			f := faultOf(refusal)
			f.Method, f.Match, f.Message = fill(f.Method), fill("${match}"), fill(f.Message)
			l.faults.armed = append(l.faults.armed, f)
		}
		re.lags = append(re.lags, l)
	}
}
