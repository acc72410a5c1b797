"""The settings of the Ensembles page."""

from core.parameters import Number
from core.setup.registry import Identifier, Scope, Text, declare

ENSEMBLE = declare("ensembles.model", Identifier(), "ensembles")
MEMBER = declare(  # from 1; in boosting, also the round
    "ensembles.member",
    Number(
        name="member",
        label="Member",
        help="The member of the ensemble to show.",
        default=1,
        low=1,
        high=2000,
        is_integer=True,
    ),
    "ensembles",
)
MEMBER_NODE = declare("ensembles.node", Text(), "ensembles", Scope.DATASET)  # branch indices from the root
