package textfile

import (
	"io/fs"
	"os"
	"sync"
)

// Inputs are the files that the process has asked [Read] for. Noting them here, and not in each
// reader, leaves none out: an index, a table, a list of exceptions.
type Inputs struct{ paths sync.Map }

var tracking sync.Map // its keys are the Inputs that have not been stopped

// TrackInputs notes every file that is read from now until Stop.
func TrackInputs() *Inputs {
	inputs := &Inputs{}
	tracking.Store(inputs, nil)
	return inputs
}

// Stop ends the tracking.
func (in *Inputs) Stop() { tracking.Delete(in) }

func noteInput(path string) {
	for inputs := range tracking.Range {
		inputs.(*Inputs).paths.Store(path, nil)
	}
}

// Include reports whether a path is one of the files, under any name or link.
func (in *Inputs) Include(path string) bool {
	file, err := os.Stat(path)
	if err != nil {
		return false
	}
	for input := range in.paths.Range {
		if names(input.(string), file) {
			return true
		}
	}
	return false
}

// IsOpenAs reports whether a path leads to a file that is open.
func IsOpenAs(path string, open *os.File) bool {
	file, err := open.Stat()
	return err == nil && names(path, file)
}

// names reports whether a path leads to a file.
func names(path string, file fs.FileInfo) bool {
	named, err := os.Stat(path)
	return err == nil && os.SameFile(named, file)
}
