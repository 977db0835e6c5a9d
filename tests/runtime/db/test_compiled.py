import gc
import weakref

import sqlalchemy as sa

from tapete_runtime.db.compiled import kept_if_reused


def test_a_statement_in_use_is_compiled_twice_at_most_whatever_else_is_run():
    compiled, in_use = [], sa.select(1)
    compile_it = kept_if_reused(lambda statement: compiled.append(statement))
    for _ in range(3):
        compile_it(in_use)
        for _ in range(1001):  # one more than the cache holds
            compile_it(sa.select(2))
    assert compiled.count(in_use) == 2


def test_a_statement_built_for_one_request_is_not_kept():
    compile_it = kept_if_reused(lambda statement: statement.compile())
    left = weakref.ref(compile_it(sa.select(1)).statement)
    gc.collect()
    assert left() is None
