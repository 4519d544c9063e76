//! Walks a file and notes text to insert. `js/runner/probes.js` has the functions that the text calls.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::ScopeFlags;
use oxc_span::{GetSpan, Span};

use super::{Pattern, Probe, ProbeId, ProbeMap, Role, Unit, UnitId};

const LONGEST_STRING: usize = 200;

pub struct Instrumenter<'m> {
    map: &'m mut ProbeMap,
    text: &'m str,
    line_starts: Vec<u32>,
    /// Text that replaces a span, mostly an empty one. At one place, earlier edits come first.
    edits: Vec<(Span, String)>,
    top: UnitId,
    unit: UnitId,
    /// The declarations around the present place, outermost first.
    names: Vec<String>,
    /// Messages are no use as arguments.
    in_throw: bool,
}

impl<'m> Instrumenter<'m> {
    pub fn new(map: &'m mut ProbeMap, file: usize, text: &'m str) -> Self {
        let top = map.units.len();
        map.units.push(Unit { file, top, name: "(top level)".into(), lines: (1, 1), ..Unit::default() });
        let breaks = text.match_indices(['\n', '\r']).filter(|(offset, _)| !text[*offset..].starts_with("\r\n"));
        let line_starts = breaks.map(|(offset, _)| offset as u32 + 1).collect();
        Self { map, text, line_starts, edits: Vec::new(), top, unit: top, names: Vec::new(), in_throw: false }
    }

    pub fn finish(mut self) -> String {
        self.edits.sort_by_key(|(span, _)| span.start);
        let (mut output, mut done) = (String::new(), 0);
        for (span, text) in &self.edits {
            output += &self.text[done..span.start as usize];
            output += text;
            done = span.end as usize;
        }
        output + &self.text[done..]
    }

    fn probes(&mut self, roles: [Role; 2]) -> ProbeId {
        self.map.probes.extend(roles.map(|role| Probe { unit: self.unit, role }));
        self.map.probes.len() - 2
    }

    fn hit(&mut self, role: Role) -> String {
        format!(" __espalier.hit({})", self.probes([role, Role::Guide]))
    }

    fn insert(&mut self, offset: u32, text: String) {
        self.edits.push((Span::empty(offset), text));
    }

    /// Makes an expression the last argument of a call. The text starts with a name, which is safe
    /// after a line with no semicolon.
    fn pass(&mut self, function: &str, first: impl std::fmt::Display, expression: &Expression) {
        self.insert(expression.span().start, format!(" __espalier.{function}({first},("));
        self.visit_expression(expression);
        self.insert(expression.span().end, "))".into());
    }

    fn arm(&mut self, role: Role, expression: &Expression) {
        let hit = self.hit(role);
        self.pass("after", hit, expression);
    }

    fn test(&mut self, test: &Expression) {
        let site = self.probes([Role::Branch; 2]);
        self.pass("branch", site, test);
    }

    fn block_start(&mut self, brace: u32) {
        let hit = self.hit(Role::Block);
        self.insert(brace + 1, hit + ";");
    }

    fn loop_body(&mut self, body: &Statement) {
        let hit = self.hit(Role::Block);
        self.insert(body.span().start, format!("{{{hit};"));
        self.visit_statement(body);
        self.insert(body.span().end, "}".into());
    }

    fn operand(&mut self, operand: &Expression) {
        match operand.without_parentheses() {
            Expression::LogicalExpression(_) => self.visit_expression(operand),
            _ => self.arm(Role::Branch, operand),
        }
    }

    fn key_name(&self, key: &PropertyKey) -> String {
        key.name().map_or_else(|| format!("[{}]", key.span().source_text(self.text)), String::from)
    }

    fn named(&mut self, name: Option<impl ToString>, visit: impl FnOnce(&mut Self)) {
        let depth = self.names.len();
        self.names.extend(name.map(|name| name.to_string()));
        visit(self);
        self.names.truncate(depth);
    }

    fn function(&mut self, span: Span, visit: impl FnOnce(&mut Self)) {
        let outer = self.unit;
        if outer == self.top {
            let line = |offset| self.line_starts.partition_point(|&start| start <= offset) + 1;
            let name = if self.names.is_empty() { "(anonymous)".into() } else { self.names.join(".") };
            let (file, lines) = (self.map.units[outer].file, (line(span.start), line(span.end)));
            self.unit = self.map.units.len();
            self.map.units.push(Unit { file, top: outer, name, lines, ..Unit::default() });
        }
        visit(self);
        self.unit = outer;
    }

    /// Adds to the present unit, and to the list for the whole file.
    fn collect<T: Clone + PartialEq>(&mut self, item: T, list: fn(&mut Unit) -> &mut Vec<T>) {
        const MOST_LITERALS: usize = 1000;
        for unit in [self.unit, self.top] {
            let list = list(&mut self.map.units[unit]);
            if !self.in_throw && list.len() < MOST_LITERALS && !list.contains(&item) {
                list.push(item.clone());
            }
        }
    }

    fn collect_string(&mut self, text: &str) {
        if text.len() <= LONGEST_STRING {
            self.collect(text.to_owned(), |unit| &mut unit.strings);
        }
    }
}

impl<'a> Visit<'a> for Instrumenter<'_> {
    fn visit_import_declaration(&mut self, _: &ImportDeclaration<'a>) {}

    fn visit_decorator(&mut self, _: &Decorator<'a>) {}

    fn visit_class(&mut self, it: &Class<'a>) {
        self.named(it.id.as_ref().map(|id| id.name), |this| walk::walk_class(this, it));
    }

    fn visit_method_definition(&mut self, it: &MethodDefinition<'a>) {
        self.named(Some(self.key_name(&it.key)), |this| walk::walk_method_definition(this, it));
    }

    fn visit_property_definition(&mut self, it: &PropertyDefinition<'a>) {
        self.named(Some(self.key_name(&it.key)), |this| walk::walk_property_definition(this, it));
    }

    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        // The keys of a table are what is looked up in it.
        if let Some(key) = it.key.static_name().filter(|_| self.unit == self.top && !it.value.is_function()) {
            self.collect_string(&key);
        }
        self.named(Some(self.key_name(&it.key)), |this| walk::walk_object_property(this, it));
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        self.named(it.id.get_identifier_name(), |this| walk::walk_variable_declarator(this, it));
    }

    fn visit_function(&mut self, it: &Function<'a>, _: ScopeFlags) {
        let Some(body) = &it.body else { return };
        self.named(it.id.as_ref().map(|id| id.name), |this| {
            this.function(it.span, |this| {
                this.visit_formal_parameters(&it.params);
                this.visit_function_body(body);
            });
        });
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.function(it.span, |this| {
            this.visit_formal_parameters(&it.params);
            match it.body.as_expression() {
                Some(expression) => this.arm(Role::Block, expression),
                None => this.visit_arrow_function_body(&it.body),
            }
        });
    }

    fn visit_function_body(&mut self, it: &FunctionBody<'a>) {
        self.block_start(it.span.start);
        self.visit_statements(&it.statements);
    }

    fn visit_formal_parameter(&mut self, it: &FormalParameter<'a>) {
        self.visit_binding_pattern(&it.pattern);
        if let Some(default) = &it.initializer {
            self.arm(Role::Branch, default);
        }
    }

    fn visit_assignment_pattern(&mut self, it: &AssignmentPattern<'a>) {
        self.visit_binding_pattern(&it.left);
        self.arm(Role::Branch, &it.right);
    }

    fn visit_if_statement(&mut self, it: &IfStatement<'a>) {
        self.test(&it.test);
        for way in std::iter::once(&it.consequent).chain(&it.alternate) {
            self.visit_statement(way);
        }
    }

    fn visit_conditional_expression(&mut self, it: &ConditionalExpression<'a>) {
        self.test(&it.test);
        self.visit_expression(&it.consequent);
        self.visit_expression(&it.alternate);
    }

    fn visit_logical_expression(&mut self, it: &LogicalExpression<'a>) {
        self.operand(&it.left);
        self.operand(&it.right);
    }

    fn visit_switch_statement(&mut self, it: &SwitchStatement<'a>) {
        let subject = self.probes([Role::Guide; 2]);
        self.pass("subject", subject, &it.discriminant);
        for case in &it.cases {
            if let Some(test) = &case.test {
                let site = self.probes([Role::Guide; 2]);
                self.pass("label", format!("{site},{subject}"), test);
            }
            let hit = self.hit(Role::Branch);
            self.insert(case.consequent.first().map_or(case.span.end, |first| first.span().start), hit + ";");
            self.visit_statements(&case.consequent);
        }
    }

    fn visit_binary_expression(&mut self, it: &BinaryExpression<'a>) {
        let function = match it.operator {
            BinaryOperator::StrictEquality => "same",
            BinaryOperator::StrictInequality => "notSame",
            BinaryOperator::Equality => "equal",
            BinaryOperator::Inequality => "notEqual",
            BinaryOperator::LessThan => "less",
            BinaryOperator::LessEqualThan => "atMost",
            BinaryOperator::GreaterThan => "greater",
            BinaryOperator::GreaterEqualThan => "atLeast",
            _ => return walk::walk_binary_expression(self, it),
        };
        // `typeof x === "string"` says nothing of the strings to try.
        if matches!(&it.left, Expression::UnaryExpression(unary) if unary.operator == UnaryOperator::Typeof)
            && it.right.is_string_literal()
        {
            return self.visit_expression(&it.left);
        }
        let site = self.probes([Role::Guide; 2]);
        self.insert(it.span.start, format!(" __espalier.{function}({site},"));
        self.visit_expression(&it.left);
        self.edits.push((Span::new(it.left.span().end, it.right.span().start), ",".into()));
        self.visit_expression(&it.right);
        self.insert(it.span.end, ")".into());
    }

    fn visit_while_statement(&mut self, it: &WhileStatement<'a>) {
        self.visit_expression(&it.test);
        self.loop_body(&it.body);
    }

    fn visit_do_while_statement(&mut self, it: &DoWhileStatement<'a>) {
        self.loop_body(&it.body);
        self.visit_expression(&it.test);
    }

    fn visit_for_statement(&mut self, it: &ForStatement<'a>) {
        if let Some(init) = &it.init {
            self.visit_for_statement_init(init);
        }
        for part in it.test.iter().chain(&it.update) {
            self.visit_expression(part);
        }
        self.loop_body(&it.body);
    }

    fn visit_for_in_statement(&mut self, it: &ForInStatement<'a>) {
        self.visit_for_statement_left(&it.left);
        self.visit_expression(&it.right);
        self.loop_body(&it.body);
    }

    fn visit_for_of_statement(&mut self, it: &ForOfStatement<'a>) {
        self.visit_for_statement_left(&it.left);
        self.visit_expression(&it.right);
        self.loop_body(&it.body);
    }

    fn visit_catch_clause(&mut self, it: &CatchClause<'a>) {
        self.block_start(it.body.span.start);
        walk::walk_catch_clause(self, it);
    }

    fn visit_throw_statement(&mut self, it: &ThrowStatement<'a>) {
        let outer = std::mem::replace(&mut self.in_throw, true);
        self.visit_expression(&it.argument);
        self.in_throw = outer;
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        self.collect(it.property.name.to_string(), |unit| &mut unit.keys);
        self.visit_expression(&it.object);
    }

    fn visit_string_literal(&mut self, it: &StringLiteral<'a>) {
        self.collect_string(&it.value);
    }

    fn visit_template_element(&mut self, it: &TemplateElement<'a>) {
        self.collect_string(&it.value.raw);
    }

    fn visit_numeric_literal(&mut self, it: &NumericLiteral<'a>) {
        self.collect(it.value, |unit| &mut unit.numbers);
    }

    fn visit_big_int_literal(&mut self, it: &BigIntLiteral<'a>) {
        self.collect(it.value.parse().unwrap_or(0.0), |unit| &mut unit.numbers);
    }

    fn visit_reg_exp_literal(&mut self, it: &RegExpLiteral<'a>) {
        if let Some(pattern) = Pattern::parse(&it.regex.pattern.text, &it.regex.flags.to_string()) {
            self.collect(pattern, |unit| &mut unit.patterns);
        }
    }
}
