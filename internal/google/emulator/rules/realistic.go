package rules

import (
	_ "embed" // for realistic.yaml
	"fmt"
	"regexp"
	"time"

	"go.yaml.in/yaml/v3"
)

//go:embed realistic.yaml
var realisticFile []byte

// Realistic is the delays and errors of the realistic mode. Methods are patterns for ids, in which * stands for any text.
type Realistic struct {
	OpTime      time.Duration `yaml:"opTime"`
	LagTime     time.Duration `yaml:"lagTime"`
	Outages     []Refusal
	Lags        []Lag
	Exclusive   []Exclusive
	Parents     []Parent
	SoftDeleted []SoftDeleted `yaml:"softDeleted"`
}

// Answer is an error that a call gets.
type Answer struct {
	HTTP            int
	Reason, Message string
}

// Refusal makes the next few calls of a method fail.
type Refusal struct {
	Method      string
	Skip, Count int
	Error       Answer
	InOperation bool `yaml:"inOperation"` // the write takes effect, and its operation fails
	LoseReply   bool `yaml:"loseReply"`
}

// Lag is a write that the rest of the cloud learns of late.
type Lag struct {
	After string // the method of the write
	// Subject finds what is new, in the path and the reply. Only calls that hold its group
	// "match" are refused, and ${name} in a refusal stands for the group of that name.
	Subject  *regexp.Regexp
	Known    string // a method whose replies show the subjects that are not new
	Refusals []Refusal
}

// Exclusive is a method that runs once at a time for each group of names.
type Exclusive struct {
	Method string
	Group  *regexp.Regexp
	Error  Answer
}

// Parent is a resource whose state decides what its children answer.
type Parent struct {
	Methods     []string
	Name        *regexp.Regexp    // finds the parent in a child's name
	Stopped     map[string]string // by path
	WhenStopped Answer            `yaml:"whenStopped"`
	WhenMissing Answer            `yaml:"whenMissing"`
}

// SoftDeleted is a collection whose deleted members can still be read, and keep their names.
type SoftDeleted struct {
	Collection string
	Shows      map[string]string
}

// LoadRealistic returns the rules of the realistic mode.
func LoadRealistic() (*Realistic, error) {
	var r Realistic
	if err := yaml.Unmarshal(realisticFile, &r); err != nil {
		return nil, fmt.Errorf("the rules of the emulator's realistic mode: %w", err)
	}
	return &r, nil
}
