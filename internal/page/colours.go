package page

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
)

// Palette has colours that stay apart, and the rest are for what has no label.
var (
	Palette = []color.NRGBA{
		rgb(0x3f74b5), rgb(0xf0a23b), rgb(0x4fa383), rgb(0xd4574e), rgb(0x8d6cb8), rgb(0x6fc0d6),
		rgb(0xe58fb3), rgb(0x9a7355), rgb(0xb5c152), rgb(0x5c6773), rgb(0x1f4a73), rgb(0xf3d27a),
	}
	Ink   = rgb(0x66707a)
	Grey  = rgb(0xb4bdc7)
	faint = rgb(0xdfe3e8)
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

// CSS writes a colour for a style.
func CSS(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// conventional gives the palette's place for emotions that readers expect in a certain colour.
var conventional = map[string]int{
	"sad": 0, "sadness": 0, "难过": 0, "haha": 1, "joy": 1, "amusement": 1, "搞笑": 1, "positive": 2,
	"angry": 3, "anger": 3, "愤怒": 3, "negative": 3, "fear": 4, "wow": 5, "surprise": 5, "love": 6, "neutral": 9,
}

// Colours gives labels their conventional colours, and the others to the rest.
func Colours(labels []string) []color.NRGBA {
	colours := make([]color.NRGBA, len(labels))
	for i, label := range labels {
		if place, ok := conventional[strings.ToLower(label)]; ok && !slices.Contains(colours, Palette[place]) {
			colours[i] = Palette[place]
		}
	}
	free := slices.DeleteFunc(slices.Clone(Palette), func(c color.NRGBA) bool { return slices.Contains(colours, c) })
	free = append(free, Palette...)
	for i, next := 0, 0; i < len(colours); i++ {
		if colours[i].A == 0 {
			colours[i], next = free[next%len(free)], next+1
		}
	}
	return colours
}
