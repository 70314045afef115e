package yamltree

import (
	"bytes"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Print returns a tree as YAML that [Parse] reads back as the same tree.
func Print(n *Node) (string, error) {
	var text bytes.Buffer
	dumper, err := yaml.NewDumper(&text, yaml.WithIndent(2), yaml.WithLineWidth(-1), yaml.WithUnicode(), yaml.WithCompactSeqIndent(false))
	if err != nil {
		return "", err
	}
	if err := dumper.Dump(printed(n)); err != nil {
		return "", err
	}
	err = dumper.Close()
	return text.String(), err
}

func printed(n *Node) *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text}
	switch n.Kind {
	case Map:
		y.Kind = yaml.MappingNode
		for _, entry := range n.Entries {
			y.Content = append(y.Content, printed(entry.KeyNode()), printed(entry.Value))
		}
	case List:
		y.Kind, y.Style = yaml.SequenceNode, yaml.FlowStyle
		for _, item := range n.Items {
			if y.Content = append(y.Content, printed(item)); item.Kind != Scalar || len(n.Items) > 12 {
				y.Style = 0
			}
		}
	case Scalar:
		if n.Text == "" || n.Text == "~" || strings.EqualFold(n.Text, "null") {
			y.Style = yaml.DoubleQuotedStyle
		}
	default:
		y.Value = "null"
	}
	return y
}
