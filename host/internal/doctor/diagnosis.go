package doctor

import (
	"cmp"
	"errors"
	"strings"

	"github.com/anole/anole/internal/fault"
)

// The statuses of a [Finding].
const (
	statusOK      = "ok"
	statusWarning = "warning"
	statusError   = "error"
)

// Diagnosis is what [Examine] found. OK is false if any check is an error.
type Diagnosis struct {
	OK       bool      `json:"ok"`
	Database string    `json:"database"`
	Checks   []Finding `json:"checks"`
}

// Finding is one check of the "database", "sources", "plugins", "runtime", "scans", "models" or "cache".
// Its Status is "ok", "warning" where anole works with less, or "error".
type Finding struct {
	Name    string `json:"name"`
	Status  string `json:"status"`
	Message string `json:"message"`
	// Code is the code of the error behind the finding, if there is one.
	Code   string `json:"error,omitempty"`
	Remedy string `json:"remedy,omitempty"`
}

func (d *Diagnosis) pass(name, message string) {
	d.Checks = append(d.Checks, Finding{Name: name, Status: statusOK, Message: message})
}

func (d *Diagnosis) warn(name, message, remedy string) {
	d.Checks = append(d.Checks, Finding{Name: name, Status: statusWarning, Message: message, Remedy: remedy})
}

// fail adds a finding for an error. An error that has a remedy of its own overrides the given one.
func (d *Diagnosis) fail(name, status string, err error, remedy string) {
	finding := Finding{Name: name, Status: status, Message: err.Error(), Remedy: remedy}
	if e, ok := errors.AsType[*fault.Error](err); ok {
		lines := append([]string{cmp.Or(e.Resolution.Action, remedy)}, e.Resolution.Options...)
		finding.Code = e.Code
		finding.Remedy = strings.Join(lines, "\n")
	}
	d.Checks = append(d.Checks, finding)
	if status == statusError {
		d.OK = false
	}
}
