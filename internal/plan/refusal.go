package plan

import "fmt"

// Reason is why a run turns down a program or a plan. Test an error for one with errors.Is.
type Reason string

func (r Reason) Error() string { return string(r) }

// The reasons.
const (
	Protected      Reason = "a resource is protected"
	HoldsKept      Reason = "an object holds one that must stay"
	NoConsent      Reason = "data would be lost without consent"
	Emptied        Reason = "the program declares nothing"
	StillUsed      Reason = "an object to delete is still used"
	NameTaken      Reason = "another resource has the name"
	NameRetained   Reason = "a retained object has the name"
	AliasClash     Reason = "two resources have one name or alias"
	ImportDiffers  Reason = "an import would be replaced"
	NoOrder        Reason = "no order of the steps works"
	LeftOut        Reason = "a step needs one that is left out of the run"
	NoSuchResource Reason = "a pattern matches nothing"
	HeldBack       Reason = "a resource cannot be managed in this run"
	NewerSchema    Reason = "a later release of the provider stored the resource"
	Elsewhere      Reason = "the stack lives on another server"
	Transferred    Reason = "the program has not followed a move between stacks"
)

// Refuse returns an error with its own words, which errors.Is matches with the reason.
func Refuse(reason Reason, format string, args ...any) error {
	return &refusal{reason, fmt.Errorf(format, args...)}
}

type refusal struct {
	reason Reason
	error
}

func (r *refusal) Is(target error) bool { return target == r.reason }
func (r *refusal) Unwrap() error        { return r.error }
