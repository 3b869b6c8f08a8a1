"""A hierarchy as a tree, and the edits that make a new one from it. A path lists the child taken at each level."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..errors import InputError
from .hierarchy import Hierarchy

Path = Sequence[int]


@dataclass(eq=False)
class Node:
    label: str
    children: list["Node"] = field(default_factory=list)
    is_value: bool = False

    @property
    def size(self) -> int:
        return 1 if self.is_value else sum(child.size for child in self.children)

    def at(self, path: Path) -> "Node":
        return self.children[path[0]].at(path[1:]) if path else self

    def lines(self) -> Iterator[list[str]]:
        if self.is_value:
            yield [self.label]
        for child in self.children:
            yield from ([*line, self.label] for line in child.lines())


def to_tree(hierarchy: Hierarchy) -> Node:
    """A label that is repeated to fill levels is one node."""
    root, groups = Node(hierarchy.lines[0][-1]), dict[tuple[str, ...], Node]()
    for line in hierarchy.lines:
        node, above = root, line[:0:-1]
        for depth, label in enumerate(above[1:], 2):
            if above[:depth] not in groups:
                groups[above[:depth]] = node if label == node.label else Node(label)
                node.children += [] if label == node.label else [groups[above[:depth]]]
            node = groups[above[:depth]]
        node.children.append(Node(line[0], is_value=True))
    for node in groups.values():
        if len(node.children) == 1 and node.children[0].is_value and node.children[0].label == node.label:
            node.children, node.is_value = [], True
    return root


def _from_tree(root: Node) -> Hierarchy:
    lines = list(root.lines())
    depth = max(map(len, lines))
    return Hierarchy([line[0]] * (depth - len(line)) + line for line in lines)


def _fresh(root: Node, label: str) -> str:
    if not label.strip() or any(label.strip() in line for line in root.lines()):
        raise InputError("Give the group a name that no other group or value has.")
    return label.strip()


def _detach(root: Node, paths: Sequence[Path]) -> list[Node]:
    outermost = [
        path
        for path in paths
        if path and not any(other != path and list(path[: len(other)]) == list(other) for other in paths)
    ]
    if not outermost:
        raise InputError("Tick the values or groups to move first.")
    found = [(root.at(path[:-1]), root.at(path)) for path in outermost]
    for parent, node in found:
        parent.children.remove(node)
    return [node for _, node in found]


def renamed(hierarchy: Hierarchy, path: Path, label: str) -> Hierarchy:
    root = to_tree(hierarchy)
    if root.at(path).is_value or not path:
        raise InputError("Only groups can be renamed: values come from the table.")
    root.at(path).label = _fresh(root, label)
    return _from_tree(root)


def grouped(hierarchy: Hierarchy, paths: Sequence[Path], label: str) -> Hierarchy:
    """Put the nodes in a new group, in the place of the highest."""
    root = to_tree(hierarchy)
    highest = min(paths, key=lambda path: (len(path), list(path)), default=())
    parent, label = root.at(highest[:-1]), _fresh(root, label)
    group = Node(label, _detach(root, paths))
    parent.children.insert(highest[-1], group)
    return _from_tree(root)


def moved(hierarchy: Hierarchy, paths: Sequence[Path], to: Path) -> Hierarchy:
    root = to_tree(hierarchy)
    if root.at(to).is_value or any(list(to[: len(path)]) == list(path) for path in paths):
        raise InputError("Choose a group that is not among those being moved.")
    root.at(to).children.extend(_detach(root, paths))
    return _from_tree(root)


def ungrouped(hierarchy: Hierarchy, path: Path) -> Hierarchy:
    root = to_tree(hierarchy)
    if path and not root.at(path).is_value:
        root.at(path[:-1]).children[path[-1] : path[-1] + 1] = root.at(path).children
    return _from_tree(root)
