package lifecycle

import (
	"fmt"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/urn"
)

// claim is one resource's stake in a policy.
type claim struct {
	target   string // the identity of what the policy attaches to
	identity string
	form     schema.Lifecycle
	scope    scope // of a member or a binding
	wants    grants
	owns     grants // those that it revokes when it goes
}

// governs reports whether the claim revokes such a grant unless it wants it.
func (c claim) governs(g grant) bool {
	return c.form == schema.IAMPolicy || c.form == schema.IAMBinding && g.scope == c.scope
}

// unwanted returns those of the grants that the claim revokes.
func (c claim) unwanted(gs grants) grants { return gs.where(c.governs).minus(c.wants) }

// ledger is what a run has seen of the stack's claims, so that two resources
// neither fight over a grant nor revoke one that the other still holds.
type ledger struct {
	mu       sync.Mutex
	policies map[string]*stakes // by target
}

// stakes are the claims on one policy.
type stakes struct {
	declared map[urn.URN]claim // by the program
	stored   map[string]claim  // in state, by identity
	shown    map[string]grants // by identity: what the plan said that a create revokes
}

func newLedger() *ledger { return &ledger{policies: map[string]*stakes{}} }

func (l *ledger) with(target string, use func(*stakes)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.policies[target] == nil {
		l.policies[target] = &stakes{declared: map[urn.URN]claim{}, stored: map[string]claim{}, shown: map[string]grants{}}
	}
	use(l.policies[target])
}

// declare records a claim of the program, and fails if it and another would undo each other.
func (l *ledger) declare(u urn.URN, c claim) (err error) {
	l.with(c.target, func(s *stakes) {
		s.declared[u] = c
		for name, other := range s.declared {
			if other.identity == c.identity || c.form == schema.IAMMember && other.form == schema.IAMMember {
				continue
			}
			if lost := other.unwanted(c.wants); len(lost) > 0 {
				err = conflict(name, u, lost)
			} else if lost := c.unwanted(other.wants); len(lost) > 0 {
				err = conflict(u, name, lost)
			}
		}
	})
	return err
}

func conflict(revoker, granter urn.URN, lost grants) error {
	return &diag.Error{
		Cause: fmt.Errorf("%s is authoritative, and would revoke what %s grants: %s", revoker.Label(), granter.Label(), lost),
		Next:  "list those members in the authoritative resource too, or use IamMember resources alone",
	}
}

func (l *ledger) store(c claim) { l.with(c.target, func(s *stakes) { s.stored[c.identity] = c }) }

func (l *ledger) forget(c claim) { l.with(c.target, func(s *stakes) { delete(s.stored, c.identity) }) }

// others returns what the stack's other resources want of the claim's policy, what
// they own, and what they hold on to: their wants, or what they own if undeclared.
func (l *ledger) others(c claim) (wanted, owned, held grants) {
	wanted, owned, held = grants{}, grants{}, grants{}
	l.with(c.target, func(s *stakes) {
		declared := map[string]bool{}
		for _, other := range s.declared {
			declared[other.identity] = true
			if other.identity != c.identity {
				for g, member := range other.wants {
					wanted[g], held[g] = member, member
				}
			}
		}
		for _, other := range s.stored {
			for g, member := range other.owns {
				if other.identity == c.identity {
					break
				}
				owned[g] = member
				if !declared[other.identity] {
					held[g] = member
				}
			}
		}
	})
	return wanted, owned, held
}

// overlaps reports whether another resource of the stack wants or owns one of the claim's grants.
func (l *ledger) overlaps(c claim) bool {
	wanted, owned, _ := l.others(c)
	isShared := func(g grant) bool { return wanted.has(g) || owned.has(g) }
	return len(c.wants.where(isShared))+len(c.owns.where(isShared)) > 0
}

// show records what the plan says that a create revokes. The first word stands.
func (l *ledger) show(c claim, revoked grants) {
	l.with(c.target, func(s *stakes) {
		if _, ok := s.shown[c.identity]; !ok {
			s.shown[c.identity] = revoked
		}
	})
}

// shown is false if the plan could not read the policy.
func (l *ledger) shown(c claim) (revoked grants, ok bool) {
	l.with(c.target, func(s *stakes) { revoked, ok = s.shown[c.identity] })
	return revoked, ok
}
