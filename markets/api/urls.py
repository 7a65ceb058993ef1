from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from markets.api import views
from studies.access import public

app_name = "api"

router = SimpleRouter()
router.register("events", views.Events)
router.register("markets", views.Markets)
router.register("wallets", views.Wallets)
router.register("orders", views.Orders)
router.register("standing-orders", views.StandingOrders)
router.register("trades", views.Trades)

urlpatterns = [path("schema/", public(SpectacularJSONAPIView.as_view()), name="schema"), *router.urls]
