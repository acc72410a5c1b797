"""A visitor without a browser, who speaks Streamlit's WebSocket protocol."""

import json
import random
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from benchmarks.serving import HOST, Server
from pages.widgets.live_control import to_dom_key


@dataclass
class Statistics:
    seconds_by_page: dict[str, list[float]] = field(default_factory=dict)
    error_count: int = 0
    peak_bytes: int = 0


def connect_to(server: Server) -> Any:
    return connect(f"ws://{HOST}:{server.port}/_stcore/stream", max_size=None, proxy=None, ping_interval=None)


@dataclass
class Visitor:
    """Each request returns the seconds until its whole answer has arrived."""

    socket: Any
    page: str
    query: str
    statistics: Statistics
    widgets: dict[str, Any] = field(default_factory=dict)  # by label
    live_control_id: str = ""
    pause_seconds: float = 0  # that the server asks a drag to leave between requests
    drag_count: int = 0

    async def rerun(self, *states: WidgetState) -> float:
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = self.page, self.query
        message.rerun_script.widget_states.widgets.extend(states)
        start = perf_counter()
        await self.socket.send(message.SerializeToString())
        while not self._handle_reply(ForwardMsg.FromString(await self.socket.recv())):
            pass
        return perf_counter() - start

    async def change_widget(self, label: str, rng: random.Random, prefers_low_values: bool = False) -> float:
        """Give the slider or number field `label` a random value."""
        if not (widget := self.widgets.get(label)):
            self.statistics.error_count += 1
            return await self.rerun()
        state = WidgetState(id=widget.id)
        if options := list(getattr(widget, "options", ())):
            state.string_array_value.data.append(rng.choice(options[:3] if prefers_low_values else options))
        else:
            state.double_value = rng.randint(int(widget.min), int(widget.max))
        return await self.rerun(state)

    async def drag_slider(self, label: str) -> float:
        """Move the slider `label` by one position, turning at its ends."""
        slider, self.drag_count = self.widgets[label], self.drag_count + 1
        last_position = len(slider.options) - 1
        report = {
            "key": to_dom_key(slider.id.split("-", 2)[2]),
            "value": abs(self.drag_count % (2 * last_position) - last_position),
            "isActive": True,
        }
        return await self.rerun(WidgetState(id=self.live_control_id, json_value=json.dumps({"drag": report})))

    def _handle_reply(self, reply: ForwardMsg) -> bool:
        """Return whether `reply` ends the answer."""
        if reply.HasField("page_info_changed"):
            self.query = reply.page_info_changed.query_string
        element = reply.delta.new_element
        kind = element.WhichOneof("type")
        if kind in ("slider", "number_input"):
            self.widgets[getattr(element, kind).label] = getattr(element, kind)
        is_error = kind == "exception" or (kind == "alert" and "went wrong" in element.alert.body)
        self.statistics.error_count += is_error
        if is_last := element.bidi_component.component_name == "live_control":
            self.live_control_id = element.bidi_component.id
            self.pause_seconds = json.loads(element.bidi_component.json)["pauseMs"] / 1000
        return is_last or is_error
