// SPDX-License-Identifier: MIT
/* Which functions a kernel reaches, and which of them may call themselves. */
#include "passes.h"

/* The function for a definition; a new one is queued to be read. */
struct function *program_function(struct program *program,
				  const struct symbol *symbol)
{
	struct function **known = &program->function_of[symbol->id];
	struct pool *pool = &program->pool;

	if (*known)
		return *known;
	*known = pool_new(pool, struct function);
	(*known)->program = program;
	(*known)->symbol = symbol;
	(*known)->self.signature =
		prototype_signature(pool, &symbol->prototype);
	vec_push(pool, &(*known)->self.functions, *known);
	vec_push(pool, &program->functions, *known);
	return *known;
}

static void place_extra_shared(struct program *program)
{
	struct builder b = { .function = program->entry };
	struct node *move;
	u64 address;

	if (program->extra_shared.count)
		program->shared_bytes =
			ALIGN(program->shared_bytes,
			      max_t(u32, program->extra_shared_align, 16));
	address = HETACC_WINDOW_SHARED + program->shared_bytes;
	vec_for_each(move, &program->extra_shared)
		move->args[0] = ir_const(&b, BANK_D, address);
	for (u32 i = 0; i < program->placements.count; i++)
		if (!program->placements.at[i].address)
			program->placements.at[i].address = address;
}

void program_lower(struct program *program, const struct symbol *kernel)
{
	u32 symbols = program->unit->symbols.count;
	struct function *function;

	program->function_of =
		pool_array(&program->pool, struct function *, symbols);
	program->address_of = pool_array(&program->pool, u32, symbols);
	program->entry = program_function(program, kernel);
	vec_for_each(function, &program->functions)
		function_lower(function);
	place_extra_shared(program);
}

static void list_callees(struct function *function)
{
	struct function *callee;
	struct block *block;
	struct node *node;

	function->callees.count = 0;
	vec_for_each(block, &function->blocks)
		for_each_node(node, block)
			if (op_is_call(node->op))
				vec_for_each(callee, &node->callees->functions)
					vec_push(ir_pool(function),
						 &function->callees, callee);
}

/* Tarjan's search for cycles, with its own stack: call chains can be long. */
struct search {
	struct program *program;
	function_list path, open;
	u32 visits;
};

static void enter(struct search *search, struct function *function)
{
	function->visit = ++search->visits;
	function->low = function->visit;
	function->edge = 0;
	list_callees(function);
	vec_push(&search->program->pool, &search->path, function);
	vec_push(&search->program->pool, &search->open, function);
}

static void leave(struct search *search, struct function *function)
{
	struct program *program = search->program;

	if (--search->path.count)
		vec_last(&search->path)->low =
			min_t(u32, vec_last(&search->path)->low, function->low);
	while (function->low == function->visit && !function->cycle) {
		struct function *member = vec_pop(&search->open);

		member->cycle = function;
		if (member != function)
			member->recursive = function->recursive = true;
		vec_push(&program->pool, &program->functions, member);
	}
}

void program_order(struct program *program)
{
	struct search search = { .program = program };
	struct function *function, *callee;

	vec_for_each(function, &program->functions) {
		function->visit = 0;
		function->cycle = NULL;
		function->recursive = false;
	}
	program->functions.count = 0;
	enter(&search, program->entry);
	while (search.path.count) {
		function = vec_last(&search.path);
		if (function->edge == function->callees.count) {
			leave(&search, function);
			continue;
		}
		callee = function->callees.at[function->edge++];
		function->recursive |= callee == function;
		if (!callee->visit)
			enter(&search, callee);
		else if (!callee->cycle)
			function->low =
				min_t(u32, function->low, callee->visit);
	}
}
