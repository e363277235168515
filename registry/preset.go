package registry

import (
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/affect/affect/emotion"
)

const presetKind = "preset"

// PresetInfo describes a named spec.
type PresetInfo struct {
	Name        string
	Description string
	Spec        string
}

//go:embed presets
var presetFiles embed.FS

var presets = struct {
	sync.RWMutex
	specs map[string]string
}{specs: embeddedPresets()}

func embeddedPresets() map[string]string {
	specs := map[string]string{}
	files, _ := presetFiles.ReadDir("presets") // embedded, so it cannot fail
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), ".yaml"); ok {
			spec, _ := presetFiles.ReadFile("presets/" + file.Name())
			specs[name] = string(spec)
		}
	}
	return specs
}

// RegisterPreset names a spec, whose first line is a comment that describes it.
// It is meant for init functions, and panics if the name is taken or unfit.
func RegisterPreset(name, spec string) {
	presets.Lock()
	defer presets.Unlock()
	if _, taken := presets.specs[name]; taken || !validName.MatchString(name) {
		panic(fmt.Sprintf("registry: the preset name %q is taken, or is not lower-case letters, digits, - and _", name))
	}
	presets.specs[name] = spec
}

// Presets lists the presets, sorted by name.
func Presets() []PresetInfo {
	presets.RLock()
	defer presets.RUnlock()
	var list []PresetInfo
	for _, name := range slices.Sorted(maps.Keys(presets.specs)) {
		preset := PresetInfo{Name: name, Spec: presets.specs[name]}
		if comment, ok := strings.CutPrefix(strings.TrimSpace(preset.Spec), "#"); ok {
			line, _, _ := strings.Cut(comment, "\n")
			preset.Description = strings.TrimSpace(line)
		}
		list = append(list, preset)
	}
	return list
}

// Preset returns the family of a preset, with overrides as for [ParseSpec].
func Preset(name string, overrides ...string) (emotion.Family, error) {
	var known []string
	for _, preset := range Presets() {
		if strings.EqualFold(preset.Name, name) {
			return ParseSpec([]byte(preset.Spec), overrides...)
		}
		known = append(known, preset.Name)
	}
	return nil, &UnknownError{presetKind, name, known}
}
