//! Printing a graph as a function in WGSL.
//!
//! The function takes the place of its recording's words in the array `pool`. Resident tables are in `heap`.

use std::collections::BTreeSet;

use super::graph::Node;
use super::loops::Loop;
use super::{Graph, Kind, Op, Recording};

impl Graph {
    /// The function. Image `k` is called `{name}_image{k}`, and sampler `k` is `sampler{k}`.
    pub fn wgsl(&self, name: &str) -> String {
        Printer::new(self, name, None).function()
    }
}

impl Recording {
    /// The same for reading, with the values of the uniforms in their places.
    pub fn wgsl(&self, name: &str) -> String {
        Printer::new(&self.graph, name, Some(&self.words)).function()
    }
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Float => "f32",
            Self::Int => "i32",
            Self::Truth => "bool",
            Self::Texel => "vec4f",
        }
    }

    fn literal(self, bits: u32) -> String {
        match self {
            Self::Float if f32::from_bits(bits).is_finite() => format!("{:?}f", f32::from_bits(bits)),
            Self::Int => format!("i32({})", bits.cast_signed()),
            Self::Truth => (bits != 0).to_string(),
            _ => format!("bitcast<f32>({bits:#x}u)"),
        }
    }
}

struct Printer<'a> {
    graph: &'a Graph,
    name: &'a str,
    values: Option<&'a [u32]>,
    loops: Vec<Loop>,
    needed: Vec<bool>,
}

impl<'a> Printer<'a> {
    fn new(graph: &'a Graph, name: &'a str, values: Option<&'a [u32]>) -> Self {
        let loops = graph.loops();
        Self { graph, name, values, needed: graph.needed(&loops), loops }
    }

    fn function(&self) -> String {
        let mut lines = vec![format!("fn {}(uniforms: u32) {{", self.name)];
        let mut next = 0;
        for found in &self.loops {
            lines.extend((next..found.start).filter_map(|index| self.plain_line(index)));
            lines.extend(self.loop_lines(found));
            next = found.nodes().end;
        }
        lines.extend((next..self.graph.nodes.len()).filter_map(|index| self.plain_line(index)));
        lines.join("\n    ") + "\n}\n"
    }

    fn plain_line(&self, index: usize) -> Option<String> {
        let operands = self.graph.nodes[index].operands().iter().map(|operand| format!("v{}", operand.0));
        self.needed[index].then(|| self.line(index, &operands.collect::<Vec<_>>(), None))
    }

    /// The body has the names of the first turn. What later code reads has those of the last.
    fn loop_lines(&self, found: &Loop) -> Vec<String> {
        let nodes = &self.graph.nodes;
        let mut carried = BTreeSet::new();
        let mut body = Vec::new();
        for index in found.turn(0).filter(|&index| self.needed[index]) {
            let mut operands = Vec::new();
            for (number, first) in nodes[index].operands().iter().enumerate() {
                let carrier = found.carrier(nodes, index, number);
                carried.extend(carrier.map(|later| (first.0, later.0)));
                operands.push(match carrier {
                    Some(later) => format!("v{}_then_{}", first.0, later.0),
                    None => format!("v{}", first.0),
                });
            }
            body.push(self.line(index, &operands, Some(found.stride)));
        }

        let last = found.turn(found.turns - 1);
        let later_operands = nodes[last.end..].iter().flat_map(Node::operands).map(|operand| operand.index());
        let results: BTreeSet<_> =
            later_operands.filter(|node| last.contains(node) && self.needed[*node]).collect();

        let mut lines = Vec::new();
        for (first, later) in carried {
            lines.push(format!("var v{first}_then_{later} = v{first};"));
            body.push(format!("v{first}_then_{later} = v{later};"));
        }
        for result in results {
            lines.push(format!("var v{result}: {};", nodes[result].kind.name()));
            body.push(format!("v{result} = v{};", result - last.start + found.start));
        }
        lines.push(format!("for (var turn = 0u; turn < {}u; turn++) {{", found.turns));
        lines.extend(body.iter().map(|line| format!("    {line}")));
        lines.push("}".into());
        lines
    }

    /// Within a loop, each turn's uniforms lie `stride` further.
    fn line(&self, index: usize, operands: &[String], stride: Option<u32>) -> String {
        let Node { op, kind, .. } = self.graph.nodes[index];
        let [a, b, c] = [0, 1, 2].map(|number| operands.get(number).map_or("", String::as_str));
        let type_name = kind.name();
        let value = match op {
            Op::Output(port) => return format!("{port} = {a};"),
            Op::Input(port) => port.to_string(),
            Op::Literal(bits) => kind.literal(bits),
            Op::Uniform(slot) => match (stride, self.values) {
                (Some(stride), _) => {
                    format!("bitcast<{type_name}>(pool[uniforms + {slot}u + turn * {stride}u])")
                }
                (None, Some(values)) => kind.literal(values[slot as usize]),
                (None, None) => format!("bitcast<{type_name}>(pool[uniforms + {slot}u])"),
            },
            Op::Add => format!("{a} + {b}"),
            Op::Sub => format!("{a} - {b}"),
            Op::Mul => format!("{a} * {b}"),
            Op::Div => format!("{a} / {b}"),
            Op::BitAnd => format!("{a} & {b}"),
            Op::BitOr => format!("{a} | {b}"),
            Op::BitXor if kind == Kind::Truth => format!("{a} != {b}"),
            Op::BitXor => format!("{a} ^ {b}"),
            Op::Neg => format!("-{a}"),
            Op::Not => format!("!{a}"),
            Op::Shl(bits) => format!("{a} << {bits}u"),
            Op::Shr(bits) => format!("{a} >> {bits}u"),
            Op::Less => format!("{a} < {b}"),
            Op::AtMost => format!("{a} <= {b}"),
            Op::Greater => format!("{a} > {b}"),
            Op::AtLeast => format!("{a} >= {b}"),
            Op::Equals => format!("{a} == {b}"),
            Op::Select => format!("select({c}, {b}, {a})"),
            // WGSL's own say nothing of NaN, and formulas rely on getting the second operand.
            Op::Min => format!("select({b}, {a}, {a} < {b})"),
            Op::Max => format!("select({b}, {a}, {a} > {b})"),
            Op::MinUnsigned => format!("i32(min(u32({a}), u32({b})))"),
            Op::Abs => format!("abs({a})"),
            Op::Sqrt => format!("sqrt({a})"),
            Op::Floor => format!("floor({a})"),
            Op::Round => format!("i32(round({a}))"),
            Op::Convert => format!("{type_name}({a})"),
            Op::Bitcast => format!("bitcast<{type_name}>({a})"),
            Op::LoadResident => format!("i32(heap[u32({a} + {b})])"),
            Op::LoadCopied => format!("i32(pool[uniforms + {}u + u32({a} + {b})])", self.graph.uniform_count),
            Op::Sample { image, sampler } => {
                format!(
                    "textureSampleLevel({}_image{image}, sampler{sampler}, vec2({a}, {b}), {c})",
                    self.name
                )
            }
            Op::Channel(channel) => format!("{a}[{channel}]"),
        };
        format!("let v{index} = {value};")
    }
}
