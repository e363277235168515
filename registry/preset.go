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
	Rival       bool // it is there to repeat a paper's comparison, and is no model to choose
}

//go:embed presets
var presetFiles embed.FS

var presets = struct {
	sync.RWMutex
	byName map[string]PresetInfo
}{byName: embeddedPresets()}

func embeddedPresets() map[string]PresetInfo {
	byName := map[string]PresetInfo{}
	for folder, rival := range map[string]bool{"presets": false, "presets/rivals": true} {
		files, _ := presetFiles.ReadDir(folder) // embedded, so it cannot fail
		for _, file := range files {
			if name, ok := strings.CutSuffix(file.Name(), ".yaml"); ok {
				spec, _ := presetFiles.ReadFile(folder + "/" + file.Name())
				byName[name] = newPreset(name, string(spec), rival)
			}
		}
	}
	return byName
}

func newPreset(name, spec string, rival bool) PresetInfo {
	preset := PresetInfo{Name: name, Spec: spec, Rival: rival}
	if comment, ok := strings.CutPrefix(strings.TrimSpace(spec), "#"); ok {
		line, _, _ := strings.Cut(comment, "\n")
		preset.Description = strings.TrimSpace(line)
	}
	return preset
}

// RegisterPreset names a spec, whose first line is a comment that describes it.
// It is meant for init functions, and panics if the name is taken or unfit.
func RegisterPreset(name, spec string) {
	presets.Lock()
	defer presets.Unlock()
	if _, taken := presets.byName[name]; taken || !validName.MatchString(name) {
		panic(fmt.Sprintf("registry: the preset name %q is taken, or is not lower-case letters, digits, - and _", name))
	}
	presets.byName[name] = newPreset(name, spec, false)
}

// Presets lists the presets, sorted by name.
func Presets() []PresetInfo {
	presets.RLock()
	defer presets.RUnlock()
	return slices.SortedFunc(maps.Values(presets.byName), func(a, b PresetInfo) int { return strings.Compare(a.Name, b.Name) })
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
