package main

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/alecthomas/kong"
)

// refuseRepeats refuses a second value for a flag that holds one, where kong keeps the last.
func refuseRepeats(command *kong.Context) error {
	seen := map[*kong.Flag]bool{}
	for _, step := range command.Path {
		if flag := step.Flag; flag != nil && flag.Target.Kind() != reflect.Slice && flag.Target.Kind() != reflect.Map {
			if seen[flag] {
				return usagef("--%s may be given only once", flag.Name)
			}
			seen[flag] = true
		}
	}
	return nil
}

// updater is a verb whose output may take the place of some inputs.
type updater interface{ updates(path string) bool }

// protectInputs keeps any verb from writing over what it reads. Its outputs are
// the flags --out, --output and --mistakes, and its inputs are the other flags that complete
// as files or models.
func (c *console) protectInputs(command *kong.Context) error {
	var outputs []string
	for _, flag := range command.Flags() {
		var paths []string
		switch value := flag.Target.Interface().(type) {
		case string:
			paths = []string{value}
		case files:
			paths = value
		case []string:
			paths = value
		}
		if slices.Contains([]string{"out", "output", "mistakes"}, flag.Name) {
			outputs = append(outputs, paths...)
		} else if kind := flag.Tag.Get("predictor"); kind == "file" || kind == "model" {
			c.inputs = append(c.inputs, paths...)
		}
	}
	if verb, ok := command.Selected().Target.Addr().Interface().(updater); ok {
		c.inputs = slices.DeleteFunc(c.inputs, verb.updates)
	}
	for _, output := range outputs {
		if err := c.refuseOverwrite(output); err != nil {
			return err
		}
	}
	// A shell's >> would have a verb read its own results.
	if input := c.findInput(streamInfo(c.out.to), c.inputs); input != "" {
		return usagef("standard output is also %s", input)
	}
	return nil
}

// refuseOverwrite keeps an output from replacing one of the verb's inputs, or of some more.
func (c *console) refuseOverwrite(output string, more ...string) error {
	older, err := os.Stat(output)
	if err != nil || !older.Mode().IsRegular() {
		return nil //nolint:nilerr // there is nothing to destroy
	}
	inputs := slices.Concat(c.inputs, more)
	if input := c.findInput(older, inputs); input != "" {
		return usagef("writing %s would destroy %s", output, input)
	}
	for _, input := range inputs {
		if holds(input, output) {
			return usagef("writing %s would destroy a file of the input folder %s", output, input)
		}
	}
	return nil
}

// findInput describes the input that is this file, or returns nothing.
func (c *console) findInput(file os.FileInfo, inputs []string) string {
	if file == nil || !file.Mode().IsRegular() {
		return ""
	}
	if os.SameFile(file, streamInfo(c.in)) {
		return "the standard input"
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(file, info) {
			return "the input " + input
		}
	}
	return ""
}

// streamInfo is nil unless the stream is an open file.
func streamInfo(stream any) (info os.FileInfo) {
	if file, ok := stream.(*os.File); ok {
		info, _ = file.Stat()
	}
	return info
}

// holds reports whether a file lies anywhere below a folder, once links are followed.
func holds(folder, file string) bool {
	top, err := os.Stat(folder)
	if err != nil || !top.IsDir() {
		return false
	}
	file, _ = filepath.Abs(file) // a failure leaves a path that is in no folder
	file, _ = filepath.EvalSymlinks(file)
	for dir := filepath.Dir(file); dir != file; file, dir = dir, filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(top, info) {
			return true
		}
	}
	return false
}
